import type { Json } from "../data/json.js";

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
  const result = Array.isArray(value) ? value.map(toCel) : toMap(Object.entries(value));
  if (isFixed(value)) converted.set(value, result);
  return result;
}

/** Frozen all the way down. Children are converted first, so the fixed ones are in the cache. */
function isFixed(value: object): boolean {
  const isFixedChild = (child: unknown) => typeof child !== "object" || child === null || converted.has(child);
  return Object.isFrozen(value) && Object.values(value).every(isFixedChild);
}

function toMap(entries: [string, Json][]): Map<string, unknown> {
  const map = new Map<string, unknown>();
  for (const [key, child] of entries) map.set(key, toCel(child));
  // Keys are text, and the number 100245 must find "100245". A subclass would not pass for a CEL map.
  return Object.assign(map, { get: getByText, has: hasByText });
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
