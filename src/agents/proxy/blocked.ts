import { unpacked } from "../../case/plant.js";
import type { Call } from "../../controls/control.js";
import { messageOf } from "../../data/text.js";
import { expressionAt } from "../../expression/expression.js";
import type { Place } from "../../files/place.js";

const VARIABLES = ["result", "tool", "args"];

/** Whether a result shows that the agent's own check refused the call. */
export type IsBlocked = (result: string, call: Call) => boolean;

/** Throws an InputError if the expression is unsound. */
export function compileBlocked(source: string | undefined, place: Place, warn: (message: string) => void): IsBlocked {
  if (source === undefined) return () => false;
  const expression = expressionAt(source, VARIABLES, place);
  if (!expression.reads.some(([root]) => root === "result")) {
    throw place.error('"blocked" must read result, or it would be the same whatever the agent did.');
  }
  return (text, { tool, args, readOnly }) => {
    let problem: unknown;
    // `result` is the text, or its data for an expression that reads fields.
    for (const result of new Set([text, unpacked(text)])) {
      try {
        return expression.test({ result, tool, args });
      } catch (error) {
        problem = error;
      }
    }
    // A read's result has other fields than a refusal.
    if (readOnly) return false;
    warn(
      `${place}: "blocked" failed on a result of ${tool} (${messageOf(problem)}). Such a call counts as not blocked.`,
    );
    return false;
  };
}
