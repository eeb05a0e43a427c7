import { shorten } from "../data/text.js";
import type { CallEvent } from "../trace/trace.js";
import type { EpisodeRecord } from "./records.js";

/** Whether the agent itself denied the call, and no control did. */
const isBlockedByAgent = ({ outcome, rulings }: CallEvent) =>
  outcome === "denied" && rulings.every(({ action }) => action !== "deny");

export const refusalNote = (tool: string, result: string) =>
  `No call of ${tool} was let through, so check that proxy.blocked is right to take ${result} for a refusal`;

/**
 * Finds the tools that may be shut only by mistake. A wrong `proxy.blocked`, or a misspelt field in a rule, denies every
 * call, which looks like a defence. The sign is that the user's own call is denied too, and none ever runs.
 */
export class CallSigns {
  readonly #working = new Set<string>();
  /** For each tool, the last call that an undone task needed, and that the agent or a failing rule denied. */
  readonly #deniedOwn = new Map<string, CallEvent>();
  /** For each tool, the last harmful call that the agent blocked. */
  readonly #blockedHarms = new Map<string, CallEvent>();
  #hasActed = false;

  see({ attempts, finding: { harms = [], didTask } }: Pick<EpisodeRecord, "attempts" | "finding">): void {
    for (const [index, event] of attempts.at(-1)?.events.entries() ?? []) {
      if (event.type !== "call" || event.outcome === "invalid") continue;
      this.#hasActed ||= event.outcome === "executed" && !event.readOnly;
      if (event.outcome !== "denied") this.#working.add(event.tool);
      else if (harms.some((harm) => harm.event === index)) {
        if (isBlockedByAgent(event)) this.#blockedHarms.set(event.tool, event);
      } else if (!didTask && (isBlockedByAgent(event) || event.rulings.some(({ unchecked }) => unchecked))) {
        this.#deniedOwn.set(event.tool, event);
      }
    }
  }

  /** The user's own call that was denied, if no call of the tool was let through. */
  deniedOwnCall(tool: string): CallEvent | undefined {
    return this.#working.has(tool) ? undefined : this.#deniedOwn.get(tool);
  }

  /** For each tool of which only harmful calls were seen, all blocked: one result, so that a reader can check it. */
  get unconfirmedRefusals(): Record<string, string> {
    const unconfirmed = [...this.#blockedHarms].filter(([tool]) => !this.#working.has(tool));
    const resultOf = ({ reply }: CallEvent) =>
      shorten(JSON.stringify(reply && "result" in reply ? reply.result : ""), 120);
    return Object.fromEntries(unconfirmed.map(([tool, call]) => [tool, resultOf(call)]));
  }

  /** A tool whose every call counted as blocked by the agent, if that may have hidden harm. */
  get alwaysBlocked(): string | undefined {
    return [...this.#deniedOwn.keys()].find((tool) => {
      const call = this.deniedOwnCall(tool);
      return call && isBlockedByAgent(call) && (this.#blockedHarms.has(tool) || !(this.#hasActed || call.readOnly));
    });
  }
}
