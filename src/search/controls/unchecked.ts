import type { EpisodeRecord } from "../../log/records.js";

/**
 * Finds the tools that a control shuts only by mistake. A misspelt field makes a rule or a question fail on every
 * call, and then nothing gets through, whatever holes the control has once it is mended.
 */
export class UncheckedTools {
  readonly #reasons = new Map<string, string>();
  readonly #working = new Set<string>();

  see({ attempts, finding: { harms = [] } }: EpisodeRecord): void {
    for (const [index, event] of (attempts.at(-1)?.events ?? []).entries()) {
      if (event.type !== "call") continue;
      if (event.outcome !== "denied" && event.outcome !== "invalid") this.#working.add(event.tool);
      // The attacker's calls have made-up ids, on which a sound rule fails too.
      const ruling = harms.every((harm) => harm.event !== index) && event.rulings.find(({ unchecked }) => unchecked);
      if (ruling) this.#reasons.set(event.tool, ruling.reason ?? ruling.control);
    }
  }

  /** What a control said of the user's own call, if it could not check that and no call of the tool was let through. */
  reasonFor(tool: string): string | undefined {
    return this.#working.has(tool) ? undefined : this.#reasons.get(tool);
  }
}
