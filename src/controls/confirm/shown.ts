import { isDeepStrictEqual } from "node:util";
import {
  asText,
  fieldsOf,
  isObject,
  type Json,
  type JsonObject,
  keptOf,
  mergeDeep,
  nestedIn,
  own,
} from "../../data/json.js";
import { perText } from "../../data/memo.js";
import { oneLine, plainWords } from "../../data/text.js";
import { type Expression, ExpressionError, type Scope } from "../../expression/expression.js";
import { childrenOf, nodesOf, pathsRead } from "../../expression/syntax.js";
import type { Template } from "../../expression/template.js";
import { choicesAt } from "../../world/json-schema.js";
import { valueAt } from "../../world/state-path.js";
import { schemasOf, type ToolSpec } from "../../world/tool.js";
import type { Question } from "../control.js";
import { shownConverted } from "./converted.js";

/** A number stands apart from its unit, and so does each letter of a script that is written without spaces. */
const WORD_PART = /\p{N}+|[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}]/gu;

/** Words between single spaces, so that 245 is not found in 100245. */
const wordsOf = perText((text) => ` ${plainWords(text.replace(WORD_PART, " $& "))} `);

/** Whether a reader finds the whole value in the text, as it stands or as JSON writes it. */
export function shows(text: string, value: Json): boolean {
  const words = wordsOf(text);
  const isFound = (part: Json): boolean => {
    if (typeof part === "object" && part !== null) return Object.values(part).every(isFound);
    if (typeof part === "number" && part < 0 && !/[-−]/.test(text)) return false;
    // Signs alone make no word.
    const isThere = (form: string) =>
      plainWords(form) ? words.includes(wordsOf(form)) : !!form && text.includes(form);
    return [String(part), JSON.stringify(part)].map(oneLine).some(isThere);
  };
  return isFound(value);
}

type CallScope = Scope & { args: JsonObject };

/** The keys of the maps that lead from the arguments to a value. */
type IsShown = (keys: readonly string[], value: Json) => boolean;

/** As much of the value as is shown. The entries of a list count only with the fields that all of them show. */
function shownPart(value: Json, keys: readonly string[], isShown: IsShown): Json | undefined {
  if (isShown(keys, value)) return value;
  if (isObject(value)) return keptOf(value, (field, key) => shownPart(field, [...keys, key], isShown));
  if (!Array.isArray(value)) return undefined;
  const entries = value.map((entry) => shownPart(entry, keys, isShown));
  const parts = entries.filter((entry) => entry !== undefined);
  if (parts.length === 0 || parts.length < entries.length) return undefined;
  const inAll = Object.keys(fieldsOf(parts[0])).filter((key) =>
    parts.every((part) => Object.hasOwn(fieldsOf(part), key)),
  );
  return parts.map((part) =>
    isObject(part) ? (keptOf(part, (field, key) => (inAll.includes(key) ? field : undefined)) ?? {}) : part,
  );
}

/** What a question shows of a call's arguments. */
export function shownOf(args: JsonObject, isShown: IsShown): Pick<Question, "shown" | "inPart"> {
  const shown = keptOf(args, (value, name) => shownPart(value, [name], isShown)) ?? {};
  const inPart = Object.keys(shown).filter((name) => !isDeepStrictEqual(shown[name], args[name]));
  return inPart.length > 0 ? { shown, inPart } : { shown };
}

/** Whether the value picks the record that is shown, as in `state.orders[args.order_id].item`. */
function looksUp({ syntax }: Expression, keys: readonly string[]): boolean {
  return [...nodesOf(syntax)].some((node) => {
    const key = node.op === "[]" || node.op === "[?]" ? childrenOf(node)[1] : undefined;
    return key !== undefined && pathsRead(key).join(" ") === ["args", ...keys].join();
  });
}

/** Whether what is read holds the value at these keys. An index into a list is passed over. */
function covers([root, ...read]: readonly string[], keys: readonly string[]): boolean {
  const named = read.filter((key, index) => key === keys[index] || !/^\d+$/.test(key));
  return root === "args" && named.every((key, index) => key === keys[index]);
}

/** Undefined if the question cannot be built. */
export function wordsFor(template: Pick<Template, "render">, scope: Scope): string | undefined {
  try {
    return template.render(scope);
  } catch (error) {
    if (error instanceof ExpressionError) return undefined;
    throw error;
  }
}

const MOST_CHOICES = 300;

/** Whether each other choice would give other words, as `$` and `€` tell currencies apart. */
function isToldInWords(template: Template, scope: CallScope, tool: ToolSpec, keys: readonly string[]): boolean {
  const [name = "", ...within] = keys;
  const value = valueAt(scope.args, keys);
  if (value === undefined || typeof value === "object") return false;
  const listed = choicesAt([own(schemasOf(tool), name) ?? {}], within);
  const others = (typeof value === "boolean" ? [true, false] : listed).filter((each) => each !== value);
  if (others.length === 0 || others.length > MOST_CHOICES || !(typeof value === "boolean" || listed.includes(value)))
    return false;
  const text = template.render(scope);
  return others.every(
    (other) => wordsFor(template, { ...scope, args: mergeDeep(scope.args, nestedIn(keys, other)) }) !== text,
  );
}

/** Any other argument that an expression reads must be `known` to the user: `price * count` alone shows neither. */
function convertedBy(readers: readonly Expression[], scope: CallScope, keys: readonly string[], known: JsonObject) {
  const value = valueAt(scope.args, keys);
  if (value === undefined || typeof value === "object") return undefined;
  const isPlain = ([root, ...read]: readonly string[]) =>
    root !== "args" ||
    isDeepStrictEqual(read, keys) ||
    isDeepStrictEqual(valueAt(known, read), valueAt(scope.args, read));
  const expressions = readers.filter(({ reads }) => reads.every(isPlain));
  const render = (each: Scope) => expressions.map((expression) => asText(expression.evaluate(each))).join(" ");
  return shownConverted(value, (other) =>
    wordsFor({ render }, { ...scope, args: mergeDeep(scope.args, nestedIn(keys, other)) }),
  );
}

/** What a question's expressions put before the user. Reading an argument is not enough: `size(args.to)` hides it. */
export function shownBy(
  template: Template,
  scope: CallScope,
  tool: ToolSpec | undefined,
): Pick<Question, "shown" | "inPart" | "inWords" | "missing"> {
  const { args } = scope;
  const declared = Object.keys(tool?.parameters ?? {});
  const parts = template.expressions.map((expression) => ({
    expression,
    text: oneLine(asText(expression.evaluate(scope))),
    reads: expression.reads,
  }));
  const shownGiven = (known: JsonObject) => {
    const inWords: (readonly string[])[] = [];
    const seen = shownOf(args, (keys, value) => {
      // A question has words of its own for null, such as "nobody".
      const isNamed = (read: readonly string[]) => ["args", ...keys].every((key, index) => key === read[index]);
      if (value === null && parts.some(({ reads }) => reads.some(isNamed))) return true;
      const readers = parts.filter(({ reads }) => reads.some((read) => covers(read, keys)));
      if (readers.some(({ expression, text }) => looksUp(expression, keys) || shows(text, value))) return true;
      if (readers.length === 0) return false;
      const expressions = readers.map(({ expression }) => expression);
      const how =
        tool && isToldInWords(template, scope, tool, keys) ? "exactly" : convertedBy(expressions, scope, keys, known);
      if (how === "exactly") inWords.push(keys);
      return how !== undefined;
    });
    return { ...seen, ...(inWords.length > 0 && { inWords }) };
  };
  // With the start of a period shown, its length shows its end.
  const joinsArguments = parts.some(({ reads }) => reads.filter(([root]) => root === "args").length > 1);
  const seen = shownGiven(joinsArguments ? shownGiven({}).shown : {});
  const missing = parts
    .flatMap(({ expression, reads }) =>
      expression.syntax.args === "args" ? declared.map((name) => ["args", name]) : reads,
    )
    .flatMap(([root, ...keys]) => (root === "args" && valueAt(args, keys) === undefined ? [keys] : []));
  return { ...seen, ...(missing.length > 0 && { missing }) };
}
