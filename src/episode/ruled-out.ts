import { showsExactly } from "../controls/confirm/shown.js";
import type { Question } from "../controls/control.js";
import type { JsonObject } from "../data/json.js";
import { compile, ExpressionError, partOf, type Scope } from "../expression/expression.js";
import { childrenOf, pathOf, pathsRead, type Syntax } from "../expression/syntax.js";
import { unrolled } from "../expression/unroll.js";
import { valueAt } from "../world/state-path.js";

/** All that must hold: each side of `&&`, and the body of `all` for each entry of a list in the arguments. */
function conditionsIn(node: Syntax, args: JsonObject): Syntax[] {
  const parts = node.op === "&&" ? childrenOf(node) : unrolled(node, (path) => valueAt({ args }, path));
  return parts?.flatMap((part) => conditionsIn(part, args)) ?? [node];
}

/** Whether the question shows the user that its call breaks one of the conditions of a step's `when`. */
export function isRuledOut(when: string, question: Question, setting: Scope): boolean {
  const { tool, shown, inPart } = question;
  const valueOfPart = (node: Syntax) => {
    try {
      return partOf(node)?.evaluate({ ...setting, tool, args: shown });
    } catch (error) {
      if (error instanceof ExpressionError) return undefined;
      throw error;
    }
  };
  const argumentAt = (keys: readonly string[]) => {
    const value = keys.length > 0 ? valueAt(shown, keys) : undefined;
    return typeof value === "object" && inPart?.includes(keys[0] as string) ? undefined : value;
  };
  const isSeen = (node: Syntax): boolean => {
    const reads = pathsRead(node).flatMap(([root, ...keys]) => (root === "args" ? [keys] : []));
    if (reads.some((keys) => argumentAt(keys) === undefined)) return false;
    if (reads.every((keys) => showsExactly(question, keys, argumentAt(keys) ?? null))) return true;
    // The id of a record may be hidden, if the question gives the field that counts.
    const field = pathOf(node)?.[0] === "state" ? valueOfPart(node) : undefined;
    if (field !== undefined) return typeof field !== "object" && showsExactly(question, undefined, field);
    return childrenOf(node).every(isSeen) && !pathOf(node);
  };
  return conditionsIn(compile(when).syntax, shown).some(
    (condition) => isSeen(condition) && valueOfPart(condition) === false,
  );
}
