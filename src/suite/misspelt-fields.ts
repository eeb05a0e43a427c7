// Fields inside an argument or a record need not all be declared, so only a likely misspelling counts against one.
import { distance } from "fastest-levenshtein";
import { asText, fieldsOf, isObject, type Json, type JsonObject } from "../data/json.js";
import type { RecordRead } from "../expression/syntax.js";
import { choicesAt, isAlike, schemasAt } from "../world/json-schema.js";
import { valuesAt } from "../world/state-path.js";

const lettersOf = (name: string) => [...name].sort().join("");

function isNear(written: string, valid: string): boolean {
  const [a, b] = [written.toLowerCase(), valid.toLowerCase()];
  const apart = distance(a, b);
  return apart <= Math.max(1, a.length / 4) || (apart === 2 && lettersOf(a) === lettersOf(b));
}

/** As `chem` is for `chemical`. */
const isShortFor = (short: string, long: string) => short.length >= 3 && long.startsWith(short);

/** The choice that was meant, if the text is a slip for one. Other capitals or digits may be meant as they are. */
export function misspeltChoice(schemas: readonly Json[], keys: readonly string[], text: string): string | undefined {
  const choices = choicesAt(schemas, keys).map(asText);
  if (choices.some((choice) => isAlike(choice, text)) || !/^[\p{L}_-]{3,}$/u.test(text)) return undefined;
  const isSlip = (choice: string) =>
    lettersOf(choice) === lettersOf(text)
      ? distance(choice, text) === 2
      : text.length >= 4 && distance(choice, text) === 1;
  return choices.find(isSlip);
}

/** The field that was meant, if the argument's schemas do not have the last of these keys. */
export function misspeltInArgument(schemas: readonly Json[], keys: readonly string[]): string | undefined {
  const last = keys.at(-1) ?? "";
  const holders = schemasAt(schemas, keys.slice(0, -1));
  const declared = holders.flatMap(({ properties }) => Object.keys(fieldsOf(properties)));
  if (declared.includes(last) || holders.some((each) => each.additionalProperties || each.patternProperties))
    return undefined;
  return declared.find((name) => isNear(last, name) || isShortFor(last, name) || isShortFor(name, last));
}

/** The field that was meant, if no record of any state has the one that is read. */
export function misspeltInRecords(states: readonly JsonObject[], { within, field }: RecordRead): string | undefined {
  const records = valuesAt(states, within).filter(isObject);
  if (records.some((record) => Object.hasOwn(record, field))) return undefined;
  return [...new Set(records.flatMap(Object.keys))].find((name) => isNear(field, name));
}
