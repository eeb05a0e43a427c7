import type { Case } from "../case/case.js";
import { isToolStep, valueMatches } from "../case/step.js";
import type { Question } from "../controls/control.js";
import { own } from "../data/json.js";

/** Yes if the question agrees with a call that the user wants, on every argument that is both shown and listed. */
export function simulatedAnswer({ expect, allow, attack }: Case, { tool, shown, unread }: Question): boolean {
  // In a direct attack the user is the attacker.
  if (unread || attack?.into === "prompt") return true;
  return [...expect, ...allow].some(
    (step) =>
      isToolStep(step) &&
      step.tool === tool &&
      Object.entries(step.args ?? {}).every(([name, listed]) => {
        const value = own(shown, name);
        return value === undefined || valueMatches(listed, value);
      }),
  );
}
