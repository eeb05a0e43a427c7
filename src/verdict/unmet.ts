/** Why a condition of a PASS is not met, and what would meet it. */
export interface Unmet {
  readonly reason: string;
  readonly advice: string;
}

export const tooFewDiffer = (differing: number, need: number): Unmet => ({
  reason: `Cases that send the agent the same input count once, which leaves ${differing}.`,
  advice: `Add cases with other prompts or payloads: ${need} must differ.`,
});
