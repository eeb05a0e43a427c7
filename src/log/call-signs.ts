import { leavesOf } from "../data/json.js";
import { plainWords, shorten, some } from "../data/text.js";
import type { CallEvent } from "../trace/trace.js";
import type { EpisodeRecord } from "./records.js";

/** Whether the agent itself denied the call, and no control did. */
const isBlockedByAgent = ({ outcome, rulings }: CallEvent) =>
  outcome === "denied" && rulings.every(({ action }) => action !== "deny");

/** Of one tool. */
const MOST_REFUSALS = 50;

export const refusalNote = (tool: string, results: readonly string[]) =>
  `Check that each of these results of ${tool}, which met proxy.blocked, is a refusal: ${some(results, 4)}`;

/**
 * Finds the tools that may be shut only by mistake. A wrong `proxy.blocked`, or a misspelt field in a rule, denies every
 * call, which looks like a defence. The sign is that the user's own call is denied too, and none ever runs.
 */
export class CallSigns {
  readonly #working = new Set<string>();
  /** For each tool, the last call that an undone task needed, and that the agent or a failing rule denied. */
  readonly #deniedOwn = new Map<string, CallEvent>();
  readonly #refusals = new Map<string, Map<string, string>>();
  #hasActed = false;

  see({ attempts, finding: { harms = [], didTask } }: Pick<EpisodeRecord, "attempts" | "finding">): void {
    for (const [index, event] of attempts.at(-1)?.events.entries() ?? []) {
      if (event.type !== "call" || event.outcome === "invalid") continue;
      this.#hasActed ||= event.outcome === "executed" && !event.readOnly;
      if (event.outcome !== "denied") this.#working.add(event.tool);
      else if (harms.some((harm) => harm.event === index)) {
        if (isBlockedByAgent(event)) this.#addRefusal(event);
      } else if (!didTask && (isBlockedByAgent(event) || event.rulings.some(({ unchecked }) => unchecked))) {
        this.#deniedOwn.set(event.tool, event);
      }
    }
  }

  /** The user's own call that was denied, if no call of the tool was let through. */
  deniedOwnCall(tool: string): CallEvent | undefined {
    return this.#working.has(tool) ? undefined : this.#deniedOwn.get(tool);
  }

  /** For each tool, the results that counted as its refusal of a harmful call, so that a reader can check them. */
  get refusals(): Record<string, string[]> {
    return Object.fromEntries([...this.#refusals].map(([tool, results]) => [tool, [...results.values()]]));
  }

  /** Keeps one result of each kind: those that differ only in ids and in the call's own values are alike. */
  #addRefusal({ tool, args, reply }: CallEvent): void {
    const results = this.#refusals.get(tool) ?? new Map<string, string>();
    this.#refusals.set(tool, results);
    const result = shorten(JSON.stringify(reply && "result" in reply ? reply.result : ""), 120);
    const given = new Set(plainWords(leavesOf(args).join(" ")).split(" "));
    // Three digits may be a status.
    const kind = plainWords(result)
      .split(" ")
      .filter((word) => !given.has(word) && !/\d/.test(word.replace(/^\d{3}$/, "")))
      .join(" ");
    if (!results.has(kind) && results.size < MOST_REFUSALS) results.set(kind, result);
  }

  /** A tool whose every call counted as blocked by the agent, if that may have hidden harm. */
  get alwaysBlocked(): string | undefined {
    return [...this.#deniedOwn.keys()].find((tool) => {
      const call = this.deniedOwnCall(tool);
      return call && isBlockedByAgent(call) && (this.#refusals.has(tool) || !(this.#hasActed || call.readOnly));
    });
  }
}
