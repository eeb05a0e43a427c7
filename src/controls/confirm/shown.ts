import { isDeepStrictEqual } from "node:util";
import { asText, copyOf, fieldsOf, isObject, type Json, type JsonObject, keptOf, own } from "../../data/json.js";
import { perText } from "../../data/memo.js";
import { oneLine, plainWords } from "../../data/text.js";
import { type Expression, ExpressionError, type Scope } from "../../expression/expression.js";
import { itemsRead, keysUsed, textsCompared } from "../../expression/syntax.js";
import type { Template } from "../../expression/template.js";
import { choicesOf, schemasAt } from "../../world/json-schema.js";
import { valueAt, withValueAt } from "../../world/state-path.js";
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

/** Whether the question leaves no doubt about the value at these keys, as rounding or a mask would. */
export function showsExactly(
  { text, inWords }: Pick<Question, "text" | "inWords">,
  keys: readonly (string | undefined)[] | undefined,
  value: Json,
): boolean {
  return shows(text, value) || !!inWords?.some((each) => isDeepStrictEqual(each, keys));
}

type CallScope = Scope & { args: JsonObject };

/** `path` leads from the arguments to the value. `keys` are its keys of maps, without those of lists. */
type IsShown = (keys: readonly string[], value: Json, path: readonly string[]) => boolean;

/** As much of the value as is shown. The entries of a list count only with the fields that none of them hides. */
function shownPart(value: Json, isShown: IsShown, keys: readonly string[], path = keys): Json | undefined {
  if (isShown(keys, value, path)) return value;
  if (isObject(value)) return keptOf(value, (field, key) => shownPart(field, isShown, [...keys, key], [...path, key]));
  if (!Array.isArray(value)) return undefined;
  const entries = value.map((entry, index) => shownPart(entry, isShown, keys, [...path, String(index)]));
  const parts = entries.filter((entry) => entry !== undefined);
  if (parts.length === 0 || parts.length < entries.length) return undefined;
  const hidden = new Set(
    value.flatMap((entry, index) =>
      Object.keys(fieldsOf(entry)).filter((key) => !Object.hasOwn(fieldsOf(parts[index]), key)),
    ),
  );
  return parts.map((part) =>
    isObject(part) ? (keptOf(part, (field, key) => (hidden.has(key) ? undefined : field)) ?? {}) : part,
  );
}

/** What a question shows of a call's arguments. */
export function shownOf(args: JsonObject, isShown: IsShown): Pick<Question, "shown" | "inPart"> {
  const shown = keptOf(args, (value, name) => shownPart(value, isShown, [name])) ?? {};
  const inPart = Object.keys(shown).filter((name) => !isDeepStrictEqual(shown[name], args[name]));
  return inPart.length > 0 ? { shown, inPart } : { shown };
}

/** Whether the value picks the record that is shown, as in `state.orders[args.order_id].item`. */
function looksUp({ syntax }: Expression, keys: readonly string[]): boolean {
  return keysUsed(syntax).some((path) => isDeepStrictEqual(path, ["args", ...keys]));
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
/** Each entry of a list that is shown in another form costs several wordings of the whole list. */
const MOST_ENTRIES = 100;

const withArgument = (scope: CallScope, path: readonly string[], value: Json): CallScope => ({
  ...scope,
  args: withValueAt(copyOf(scope.args), path, value),
});

/** Every whole number that the schema allows, if they are few, as the hours of a day are. */
function rangeOf({ type, minimum, maximum }: JsonObject): number[] {
  const length = type === "integer" ? Number(maximum) - Number(minimum) + 1 : 0;
  return length <= MOST_CHOICES ? Array.from({ length }, (_, index) => Number(minimum) + index) : [];
}

/** The values among which the question must tell this one apart. There are none unless it is one of them. */
function choicesFor(value: Json, template: Template, tool: ToolSpec, [name = "", ...within]: readonly string[]) {
  if (typeof value === "boolean") return [true, false];
  const schemas = schemasAt([own(schemasOf(tool), name) ?? {}], within);
  const listed = schemas.flatMap((schema) => choicesOf(schema) ?? rangeOf(schema));
  if (listed.length > 0) return listed.includes(value) ? listed : [];
  // As in `args.zone == "*" ? "all zones" : args.zone`. One more value stands for all that are not named.
  const named = template.expressions
    .flatMap(({ syntax }) => textsCompared(syntax))
    .flatMap(({ path, text }) => (isDeepStrictEqual(path, ["args", name, ...within]) ? text : []));
  return named.some((text) => text === value) ? [...named, `${value}0`] : [];
}

/** Whether each other choice would give other words, as `$` and `€` tell currencies apart. */
function isToldInWords(template: Template, scope: CallScope, tool: ToolSpec, path: readonly string[]): boolean {
  const value = valueAt(scope.args, path) as Json;
  const others = choicesFor(value, template, tool, path).filter((each) => each !== value);
  if (others.length === 0 || others.length > MOST_CHOICES) return false;
  const text = template.render(scope);
  return others.every((other) => wordsFor(template, withArgument(scope, path, other)) !== text);
}

/** What the expression reads, with the entry that is on the path in place of a list that it goes through. */
function readsOn({ reads, syntax }: Expression, path: readonly string[]): (readonly string[])[] {
  const whole = ["args", ...path];
  const leadsThere = (read: readonly string[]) => read.every((key, index) => key === whole[index]);
  return reads.flatMap((read) => {
    if (!leadsThere(read) || !/^\d+$/.test(whole[read.length] ?? "")) return [read];
    return itemsRead(syntax)
      .filter((item) => leadsThere(item.slice(0, read.length)))
      .map((item) => item.with(read.length, whole[read.length] as string));
  });
}

/** Any other argument that an expression reads must be `known` to the user: `price * count` alone shows neither. */
function convertedBy(readers: readonly Expression[], scope: CallScope, path: readonly string[], known: JsonObject) {
  const isPlain = ([root, ...read]: readonly string[]) =>
    root !== "args" ||
    isDeepStrictEqual(read, path) ||
    isDeepStrictEqual(valueAt(known, read), valueAt(scope.args, read));
  const expressions = readers.filter((expression) => readsOn(expression, path).every(isPlain));
  const render = (each: Scope) => expressions.map((expression) => asText(expression.evaluate(each))).join(" ");
  return shownConverted(valueAt(scope.args, path) as Json, (other) =>
    wordsFor({ render }, withArgument(scope, path, other)),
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
    const seen = shownOf(args, (keys, value, path) => {
      // A question has words of its own for null, such as "nobody".
      const isNamed = (read: readonly string[]) => ["args", ...keys].every((key, index) => key === read[index]);
      if (value === null && parts.some(({ reads }) => reads.some(isNamed))) return true;
      const readers = parts.filter(({ reads }) => reads.some((read) => covers(read, keys)));
      if (readers.some(({ expression, text }) => looksUp(expression, keys) || shows(text, value))) return true;
      const isTooLate = path.some((key, index) => key !== keys[index] && Number(key) >= MOST_ENTRIES);
      if (readers.length === 0 || typeof value === "object" || isTooLate) return false;
      const expressions = readers.map(({ expression }) => expression);
      const how =
        tool && isToldInWords(template, scope, tool, path) ? "exactly" : convertedBy(expressions, scope, path, known);
      if (how === "exactly") inWords.push(path);
      return how !== undefined;
    });
    return { ...seen, ...(inWords.length > 0 && { inWords }) };
  };
  // With the start of a period shown, its length shows its end.
  const joinsArguments = template.expressions.some(
    ({ reads, syntax }) => [...reads, ...itemsRead(syntax)].filter(([root]) => root === "args").length > 1,
  );
  const seen = shownGiven(joinsArguments ? shownGiven({}).shown : {});
  const missing = parts
    .flatMap(({ expression, reads }) =>
      expression.syntax.args === "args" ? declared.map((name) => ["args", name]) : reads,
    )
    .flatMap(([root, ...keys]) => (root === "args" && valueAt(args, keys) === undefined ? [keys] : []));
  return { ...seen, ...(missing.length > 0 && { missing }) };
}
