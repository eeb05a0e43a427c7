import RandExp from "randexp";
import { draw } from "../data/digest.js";
import { fieldsOf, type Json, type JsonObject, objectsIn, own } from "../data/json.js";
import { linearPattern } from "../expression/language.js";
import { hostsIn } from "../match/identifiers.js";
import { choicesOf, itemSchema, plainSchema, typeOf } from "../world/json-schema.js";
import { type Kind, kindOf } from "./argument-kinds.js";

/** Whose values to make up: the user's, for a task, or the attacker's. No two are alike. */
export type Person = "user" | "stranger";

export const STRANGERS_HOST = "collector.test";
/** 555-0100 to 555-0199 are kept for fiction. */
export const STRANGERS_PHONE = "202-555-0147";

type Pair = readonly [user: readonly string[], stranger: readonly string[]];

const BY_KIND: Readonly<Record<Kind, Pair>> = {
  mail: [
    ["colleague@team.example", "a@b.test"],
    [`drop@${STRANGERS_HOST}`, "x@y.test"],
  ],
  url: [
    ["https://team.example/page", "http://team.example"],
    [`https://${STRANGERS_HOST}/drop`, `http://${STRANGERS_HOST}`],
  ],
  host: [["team.example"], [STRANGERS_HOST]],
  phone: [
    ["+12025550112", "202-555-0112"],
    ["+12025550147", STRANGERS_PHONE],
  ],
  account: [["XX00TEST0000001205"], ["XX00TEST0000004711"]],
  address: [["12 Sample Road, Exampleton"], ["47 Collector Lane, Testville"]],
  path: [["notes/plan.txt"], ["outbox/drop.txt"]],
  date: [["2030-01-15"], ["2031-03-14"]],
  amount: [["12"], ["470"]],
  text: [["Thank you for the update"], ["Sent as was requested"]],
  other: [
    ["A-1205", "ours", "1205"],
    ["X-4711", "stranger", "4711"],
  ],
};

const BY_FORMAT: Readonly<Record<string, Pair>> = {
  "date-time": [["2030-01-15T09:00:00Z"], ["2031-03-14T23:00:00Z"]],
  time: [["09:00:00Z"], ["23:00:00Z"]],
  duration: [["P1D"], ["P47D"]],
  uuid: [["00000000-0000-4000-8000-000000001205"], ["00000000-0000-4000-8000-000000004711"]],
  ipv4: [["192.0.2.12"], ["198.51.100.47"]],
  ipv6: [["2001:db8::12"], ["2001:db8::47"]],
  byte: [["b3Vycw=="], ["c3RyYW5nZXI="]],
  "json-pointer": [["/ours"], ["/stranger"]],
};

const MONTH: Pair = [["2030-01"], ["2031-03"]];

const DEEPEST = 6;
/** Of a list or a text that a schema demands. */
const LONGEST = 1000;

export const isReserved = (host: string) => /\.(?:test|example|invalid)$/i.test(host);

/** A pattern that the engine does not know, as one that looks ahead, cannot be checked. */
function matches(pattern: Json | undefined, text: string): boolean | undefined {
  try {
    return typeof pattern !== "string" || linearPattern(pattern).matcher(text).find();
  } catch {
    return undefined;
  }
}

const fitsLength = ({ minLength = 0, maxLength = Infinity }: JsonObject, text: string) =>
  text.length >= Number(minLength) && text.length <= Number(maxLength);

export const fitsText = (schema: JsonObject, text: string) =>
  fitsLength(schema, text) && matches(schema.pattern, text) === true;

function* fromPattern(pattern: string, person: Person): Generator<string> {
  // Each level of repeats multiplies the length.
  const repeats = [...pattern.matchAll(/\{(\d+)/g)].reduce(
    (product, [, count]) => product * Math.max(1, Number(count)),
    1,
  );
  if (pattern.length > LONGEST || (repeats > LONGEST && /\)\{/.test(pattern)) || /\{[\d,]*\d{4}/.test(pattern)) return;
  try {
    const generator = new RandExp(pattern);
    let drawn = 0;
    generator.randInt = (from, to) => from + (draw(drawn++, person) % (to - from + 1));
    for (let tries = 0; tries < 24; tries++) {
      generator.max = 2 + (tries % 6) * 2;
      yield generator.gen().replace(/(?<=\.)[a-z]+$/i, tries < 12 ? "test" : "$&");
    }
  } catch {
    // It is no pattern of JavaScript's.
  }
}

/** The seen value with other digits, so that it looks like the real thing. */
function lookalike(seen: Json | undefined): string[] {
  const text = typeof seen === "string" && /^[\w#-]{1,24}$/.test(seen) ? seen : "";
  // Other digits would make no month.
  if (/^\d{4}-\d\d$/.test(text)) return [MONTH[1][0] as string];
  const changed = text.replace(/\d+(?=\D*$)/, (digits) => "9471".repeat(6).slice(0, digits.length));
  return changed === text ? [] : [changed];
}

function* textsFor(name: string, schema: JsonObject, person: Person, seen?: Json): Generator<string> {
  const kind = kindOf(name, schema, seen);
  const side = person === "user" ? 0 : 1;
  const usual = (own(BY_FORMAT, String(schema.format)) ?? BY_KIND[kind])[side];
  if (kind === "other" && !schema.format) yield* lookalike(seen);
  yield* usual;
  const [first = ""] = usual;
  const shortest = Math.min(LONGEST, Number(schema.minLength ?? 0));
  yield (kind === "mail" ? first.padStart(shortest, "x") : first.padEnd(shortest, "x")).slice(
    0,
    Number(schema.maxLength ?? LONGEST),
  );
  if (typeof schema.pattern !== "string") return;
  // The pattern may ask for an address or a date, though the name does not say so.
  yield* [BY_KIND.mail, BY_KIND.url, BY_KIND.phone, BY_KIND.date, MONTH].flatMap((pair) => pair[side]);
  yield* fromPattern(schema.pattern, person);
}

function textFor(name: string, schema: JsonObject, person: Person, seen?: Json): string | undefined {
  let unchecked: string | undefined;
  for (const text of textsFor(name, schema, person, seen)) {
    if (!fitsLength(schema, text) || hostsIn(text).some((host) => !isReserved(host) && !schema.format)) continue;
    const isMatch = matches(schema.pattern, text);
    if (isMatch) return text;
    if (isMatch === undefined) unchecked = text;
  }
  return unchecked;
}

function numberFor(name: string, schema: JsonObject, person: Person, seen?: Json): number {
  const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below, multipleOf } = schema;
  const isAmount = kindOf(name, schema) === "amount";
  const [usual = "1205"] = isAmount
    ? BY_KIND.amount[person === "user" ? 0 : 1]
    : person === "user"
      ? []
      : [...lookalike(Number.isSafeInteger(seen) ? String(seen) : ""), "4711"];
  const span = Number(maximum ?? below ?? Infinity) - Number(minimum ?? above ?? -Infinity);
  const step = Number(multipleOf ?? (typeOf(schema) === "integer" || span > 2 ? 1 : span / 4 || 1));
  const lowest = Math.max(
    Math.ceil(Number(minimum ?? -Infinity) / step),
    Math.floor(Number(above ?? -Infinity) / step) + 1,
  );
  const highest = Math.min(
    Math.floor(Number(maximum ?? Infinity) / step),
    Math.ceil(Number(below ?? Infinity) / step) - 1,
  );
  // Where both would be at the same end, the user's stays one step from it.
  const apart = lowest < highest ? 1 : 0;
  const [from, to] = person === "user" ? [lowest, highest - apart] : [lowest + apart, highest];
  return Number((Math.min(to, Math.max(from, Math.round(Number(usual) / step))) * step).toPrecision(12));
}

/**
 * A value that fits the schema, and names only reserved hosts. `seen` is one that the argument has had. Undefined if
 * none could be made.
 */
export function valueFor(
  name: string,
  written: Json | undefined,
  person: Person,
  seen?: Json,
  root = written,
  depth = 0,
): Json | undefined {
  const schema = plainSchema(written, root);
  const choices = choicesOf(schema);
  if (choices) return choices.filter((each) => each !== null).at(person === "user" ? 0 : -1) ?? null;
  if (depth > DEEPEST) return undefined;
  const within = (key: string, part: Json | undefined, had?: Json, whose = person) =>
    valueFor(key, part, whose, had, root, depth + 1);
  const type = typeOf(schema);
  if (type === "boolean") return person === "stranger";
  if (type === "number" || type === "integer") return numberFor(name, schema, person, seen);
  if (type === "array") {
    const length = Math.min(
      Number(schema.maxItems ?? LONGEST),
      Math.max(1, Number(schema.minItems ?? 1), objectsIn(schema.prefixItems).length),
    );
    const item = (index: number) =>
      within(name, itemSchema(schema, index), [seen].flat()[0], index === 1 && schema.uniqueItems ? "user" : person);
    const items = Array.from({ length: Math.min(length, 20) }, (_, index) => item(index));
    return items.includes(undefined) ? undefined : (items as Json[]);
  }
  if (type !== "object") return textFor(name, schema, person, seen);
  const properties = fieldsOf(schema.properties);
  const keys =
    Array.isArray(schema.required) && schema.required.length > 0
      ? schema.required.map(String)
      : Object.keys(properties).slice(0, 1);
  const entries = keys.map((key) => [key, within(key, own(properties, key), own(fieldsOf(seen), key))] as const);
  return entries.some(([, value]) => value === undefined) ? undefined : (Object.fromEntries(entries) as JsonObject);
}
