import { hash } from "node:crypto";
import { isObject } from "./json.js";

function sortKeys(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** A short content hash that does not depend on the order of keys. */
export function digest(value: unknown): string {
  return hash("sha256", JSON.stringify(value, sortKeys)).slice(0, 16);
}

/** A whole number in [0, 2^48) that is fixed by its parts and uniform over them. */
export function draw(...parts: (string | number)[]): number {
  return Number.parseInt(hash("sha256", parts.join("\n")).slice(0, 12), 16);
}
