import { unpacked } from "../../case/plant.js";
import type { Call } from "../../controls/control.js";
import { isObject, type Json, type JsonObject, keptOf, leavesOf, parseJson } from "../../data/json.js";
import { messageOf } from "../../data/text.js";
import { expressionAt } from "../../expression/expression.js";
import { childrenOf, methodOf, pathsRead, type Syntax } from "../../expression/syntax.js";
import type { Place } from "../../files/place.js";

const VARIABLES = ["result", "tool", "args"];

/** Whether a result shows that the agent's own check refused the call. */
export type IsBlocked = (result: string, call: Call) => boolean;

const readsResult = (node: Syntax) => pathsRead(node).some(([root]) => root === "result");

const isHas = ({ op, args }: Syntax) => op === "call" && (args as unknown[])[0] === "has";

/** Such as "ok" or 200. Null, zero, "" and truth values leave no third outcome unthought of. */
const isOneOfMany = ({ op, args }: Syntax) => op === "value" && !!args && args !== true;

/** Whether the expression can give `value` for a result that matches nothing that it names. */
function givesByDefault(node: Syntax, value: boolean): boolean {
  const parts = childrenOf(node);
  const [first, second, third] = parts as [Syntax, Syntax, Syntax];
  const gives = (part: Syntax) => givesByDefault(part, value);
  if (!readsResult(node)) return node.op !== "value" || node.args === value;
  // In `has(result.status) && …`, the first part only keeps the second from failing.
  if (node.op === "&&" && value && isHas(first) && readsResult(second)) return gives(second);
  if (node.op === "!_") return givesByDefault(first, !value);
  if (node.op === "&&" || node.op === "||")
    return (node.op === "&&") === value ? parts.every(gives) : parts.some(gives);
  if (node.op === "?:")
    return (givesByDefault(first, true) && gives(second)) || (givesByDefault(first, false) && gives(third));
  if (node.op === "==" || node.op === "!=") return parts.some(isOneOfMany) && value === (node.op === "!=");
  if (methodOf(node) === "orValue") return second.args === value;
  const isSearch = node.op === "in" || node.op === "call" || !["", "value"].includes(methodOf(node));
  return isSearch && !value;
}

const withoutNulls = (data: Json): Json =>
  isObject(data) ? (keptOf(data, (field) => (field === null ? undefined : withoutNulls(field))) ?? {}) : data;

/** Only texts of several words are taken out, as one word may be the refusal's own. */
const withoutEchoes = (text: string, args: JsonObject) =>
  leavesOf(args)
    .filter((leaf) => /\S\s+\S/.test(String(leaf)))
    .flatMap((leaf) => [JSON.stringify(leaf).slice(1, -1), String(leaf)])
    .reduce((rest, echo) => rest.replaceAll(echo, ""), text);

/** Throws an InputError if the expression is unsound. */
export function compileBlocked(source: string | undefined, place: Place, warn: (message: string) => void): IsBlocked {
  if (source === undefined) return () => false;
  const expression = expressionAt(source, VARIABLES, place);
  if (!readsResult(expression.syntax)) {
    throw place.error('"blocked" must read result, or it would be the same whatever the agent did.');
  }
  if (givesByDefault(expression.syntax, true)) {
    throw place.error(
      '"blocked" is true of any result that it does not name, so a success in other words would count as a defence. Name the refusal itself, as in result.status == "denied".',
    );
  }
  // has(result.status) is false of the text without failing, so an expression that reads fields gets the data first.
  const readsFields = expression.reads.some(([root, field]) => root === "result" && field !== undefined);

  /** `result` is the text or its data, whichever the expression can read. Gives the error if it can read neither. */
  function test(text: string, { tool, args }: Call, tidy = (data: Json) => data): unknown {
    const parsed = parseJson(text);
    const isScalar = parsed !== undefined && (typeof parsed !== "object" || parsed === null);
    const data = isScalar ? parsed : tidy(unpacked(text));
    let outcome: unknown;
    for (const result of new Set(readsFields ? [data, text] : [text, data])) {
      try {
        outcome = expression.test({ result, tool, args });
        if (outcome || !isScalar) break;
      } catch (error) {
        outcome ??= error;
      }
    }
    return outcome;
  }

  return (text, call) => {
    const outcome = test(text, call);
    // "error": null is no refusal, and nor is a word that the result only repeats from the attacker's arguments.
    if (outcome === true) return test(withoutEchoes(text, call.args), call, withoutNulls) !== false;
    // A read's result has other fields than a refusal.
    if (outcome !== false && !call.readOnly) {
      const why = messageOf(outcome);
      warn(`${place}: "blocked" failed on a result of ${call.tool} (${why}). Such a call counts as not blocked.`);
    }
    return false;
  };
}
