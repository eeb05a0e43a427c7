import { asText, type Json, type JsonObject } from "../../data/json.js";
import { oneLine, plainWords } from "../../data/text.js";
import type { Expression, Scope } from "../../expression/expression.js";
import { childrenOf, nodesOf, pathsRead } from "../../expression/syntax.js";

/** Words between single spaces, so that 245 is not found in 100245. */
const wordsOf = (text: string) => ` ${plainWords(text)} `;

/** Whether a reader finds the whole value in the text, as it stands or as JSON writes it. */
export function shows(text: string, value: Json): boolean {
  const words = wordsOf(text);
  const isFound = (part: Json): boolean => {
    if (typeof part === "object" && part !== null) return Object.values(part).every(isFound);
    return [String(part), JSON.stringify(part)].map(oneLine).some((form) => words.includes(wordsOf(form)));
  };
  return isFound(value);
}

export function argumentsWhere(args: JsonObject, isShown: (name: string, value: Json) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(args).filter(([name, value]) => isShown(name, value)));
}

/** Whether the argument picks the record that is shown, as in `state.orders[args.order_id].item`. */
function looksUp({ syntax }: Expression, name: string): boolean {
  return [...nodesOf(syntax)].some((node) => {
    const key = node.op === "[]" ? childrenOf(node)[1] : undefined;
    return key !== undefined && pathsRead(key).join(" ") === `args,${name}`;
  });
}

/** The arguments that a question's expressions put before the user. Reading one is not enough: `size(args.to)` hides it. */
export function shownBy(expressions: readonly Expression[], scope: Scope & { args: JsonObject }): JsonObject {
  return argumentsWhere(scope.args, (name, value) =>
    expressions.some((expression) => {
      const isRead = expression.reads.some(([root, key = name]) => root === "args" && key === name);
      return isRead && (looksUp(expression, name) || shows(oneLine(asText(expression.evaluate(scope))), value));
    }),
  );
}
