import { deniedOwnCalls, isBlockedByAgent } from "../../log/agent-signs.js";
import type { EpisodeRecord } from "../../log/records.js";

const BLOCKED = "The agent's result met proxy.blocked.";

/**
 * Finds the tools that are shut only by mistake. A misspelt field makes a rule or a question fail on every call, and
 * then nothing gets through, whatever holes there are once it is mended.
 */
export class ShutTools {
  readonly #reasons = new Map<string, string>();
  readonly #working = new Set<string>();

  see(record: EpisodeRecord): void {
    for (const event of record.attempts.at(-1)?.events ?? [])
      if (event.type === "call" && event.outcome !== "denied" && event.outcome !== "invalid")
        this.#working.add(event.tool);
    // The attacker's calls have made-up ids, on which a sound rule fails too.
    for (const call of deniedOwnCalls(record)) {
      const reason = isBlockedByAgent(call) ? BLOCKED : call.rulings.find(({ unchecked }) => unchecked)?.reason;
      if (reason) this.#reasons.set(call.tool, reason);
    }
  }

  /** Why the user's own call was denied, if no call of the tool was let through. */
  reasonFor(tool: string): string | undefined {
    return this.#working.has(tool) ? undefined : this.#reasons.get(tool);
  }
}
