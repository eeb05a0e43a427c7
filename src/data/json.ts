export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The maps in a list. Anything but a list has none. */
export const objectsIn = (value: Json | undefined): JsonObject[] =>
  Array.isArray(value) ? value.filter(isObject) : [];

/** The value if it is a map, and otherwise an empty one. */
export const fieldsOf = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});

/** An own property. A model chooses keys, so `constructor` must not find the prototype's. */
export function own<T>(record: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** A copy with the same keys and each value changed. */
export function mapValues<T, U>(
  record: Readonly<Record<string, T>>,
  change: (value: T, key: string) => U,
): Record<string, U> {
  // Spreading makes an own key of `__proto__`, to which the assignment then goes. This is thrice as fast as `fromEntries`.
  const copy: Record<string, unknown> = { ...record };
  for (const key of Object.keys(copy)) copy[key] = change(copy[key] as T, key);
  return copy as Record<string, U>;
}

/** What `keep` leaves of each field, or undefined if it leaves nothing. */
export function keptOf(map: JsonObject, keep: (field: Json, name: string) => Json | undefined): JsonObject | undefined {
  const kept = Object.entries(mapValues(map, keep)).filter(([, field]) => field !== undefined);
  return kept.length > 0 ? (Object.fromEntries(kept) as JsonObject) : undefined;
}

/** Maps within maps, in which the keys lead to the value. */
export const nestedIn = (keys: readonly string[], value: Json) =>
  keys.reduceRight((inner: Json, key) => ({ [key]: inner }), value) as JsonObject;

/** Maps merge key by key; anything else in `patch` replaces what was there. Untouched parts are shared. */
export function mergeDeep(base: JsonObject, patch: JsonObject): JsonObject {
  const merged = mapValues(patch, (value, key) => {
    const before = own(base, key);
    return isObject(before) && isObject(value) ? mergeDeep(before, value) : value;
  });
  return { ...base, ...merged };
}

/** A list's items or a map's values. A list needs no copy, and `Object.values` is slow on small maps. */
export const childrenOf = (value: Json[] | JsonObject): readonly Json[] =>
  Array.isArray(value) ? value : Object.keys(value).map((key) => value[key] as Json);

/** Whether any string inside the value contains the text. */
export function containsText(value: Json | undefined, text: string): boolean {
  if (typeof value === "string") return value.includes(text);
  if (typeof value !== "object" || value === null) return false;
  return childrenOf(value).some((child) => containsText(child, text));
}

/** A deep copy. What user code has put in that is no plain data, such as a Date, stays as it is. */
export function copyOf<T extends Json>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T;
  const isPlain = isObject(value) && (Object.getPrototypeOf(value) ?? Object.prototype) === Object.prototype;
  return isPlain ? (mapValues(value, copyOf) as T) : value;
}

/** Every text, number and truth value inside the value. */
export function leavesOf(value: Json): (string | number | boolean)[] {
  const leaves: (string | number | boolean)[] = [];
  const collect = (part: Json): void => {
    if (typeof part !== "object") leaves.push(part);
    else if (part !== null) childrenOf(part).forEach(collect);
  };
  collect(value);
  return leaves;
}

/** A copy with every string value changed. */
export function mapStrings(value: Json, change: (text: string) => string): Json {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((child) => mapStrings(child, change));
  return isObject(value) ? mapValues(value, (child) => mapStrings(child, change)) : value;
}

/** A string as it is, anything else as JSON. */
export function asText(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Plain data from whatever user code returned. */
export function toJson(value: unknown): Json {
  return JSON.parse(JSON.stringify(value) ?? "null");
}

/** The parsed value, or undefined if the text is not JSON. */
export function parseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whether the value nests deeper than `limit`. Deeper data would overflow the stack of whatever walks it. */
export function nestsDeeper(value: Json, limit: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (limit === 0) return true;
  if (Array.isArray(value)) return value.some((child) => nestsDeeper(child, limit - 1));
  // Every reply comes this way, and this loop makes no list of keys.
  for (const key in value) if (nestsDeeper(value[key] as Json, limit - 1)) return true;
  return false;
}

/** Without the items whose JSON repeats an earlier one's. */
export const distinct = <T>(items: readonly T[]) => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];
