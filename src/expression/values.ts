import { type Container, type Origin, originOf } from "../data/frozen.js";
import type { Json } from "../data/json.js";
import { type JsonObject, own } from "../data/json.js";

// Frozen state is shared between episodes, so each part of it is converted once.
const converted = new WeakMap<object, unknown>();

function getByText(this: Map<string, unknown>, key: unknown): unknown {
  return Map.prototype.get.call(this, String(key));
}

function hasByText(this: Map<string, unknown>, key: unknown): boolean {
  return Map.prototype.has.call(this, String(key));
}

/** Data as CEL takes it. Objects become Maps, because a key named `constructor` breaks a plain one. */
export function toCel(value: Json): unknown {
  if (typeof value !== "object" || value === null) return value;
  const known = converted.get(value);
  if (known) return known;
  const origin = originOf(value);
  const result = origin ? fromOrigin(value, origin) : Array.isArray(value) ? value.map(toCel) : toMap(value);
  if (origin || isFixed(value)) converted.set(value, result);
  return result;
}

/** Frozen all the way down. Children are converted first, so the fixed ones are in the cache. */
function isFixed(value: object): boolean {
  const isFixedChild = (child: unknown) => typeof child !== "object" || child === null || converted.has(child);
  return Object.isFrozen(value) && Object.values(value).every(isFixedChild);
}

type CelMap = Map<string, unknown>;

function toMap(value: JsonObject): CelMap {
  const map: CelMap = new Map();
  for (const key of Object.keys(value)) map.set(key, toCel(value[key] as Json));
  // Keys are text, and the number 100245 must find "100245". A subclass would not pass for a CEL map.
  map.get = getByText;
  map.has = hasByText;
  return map;
}

/** A large map or list with a few changes. The rest of it is not converted again. */
function fromOrigin(value: Container, { base, changes }: Origin): unknown {
  if (Array.isArray(value)) {
    const list = [...(toCel(base) as unknown[])];
    for (const [index, item] of changes) list.splice(Number(index), 1, ...(item === undefined ? [] : [toCel(item)]));
    return list;
  }
  const before = toCel(base) as CelMap;
  const get = (key: unknown) => toCel(own(value, String(key)) as Json);
  // CEL looks at a map's first entry to learn its type.
  function* entries() {
    for (const entry of before) if (!changes.has(entry[0])) yield entry;
    for (const [key, child] of changes) if (child !== undefined) yield [key, toCel(child)];
  }
  const size = [...changes].reduce(
    (sum, [key, child]) => sum + Number(child !== undefined) - Number(before.has(key)),
    before.size,
  );
  const keys = () => Object.keys(value).values();
  const has = (key: unknown) => get(key) !== undefined;
  const inOrder = () => toMap(value).entries();
  const view = Object.assign(new Map(), { get, has, keys, entries, [Symbol.iterator]: inOrder });
  return Object.defineProperty(view, "size", { value: size });
}

/** What CEL computed, as plain data. */
export function fromCel(value: unknown): Json {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value === undefined || value === null) return null;
  if (typeof value !== "object") return value as Json;
  if (Array.isArray(value)) return value.map(fromCel);
  if (value instanceof Date) return value.toISOString();
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return Object.fromEntries(entries.map(([key, child]) => [String(key), fromCel(child)]));
}
