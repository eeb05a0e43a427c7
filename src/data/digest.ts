import { hash } from "node:crypto";

/** A copy with the keys of each map sorted. As in any object, those that are whole numbers come first. */
function sorted(written: unknown): unknown {
  if (typeof written !== "object" || written === null) return written;
  if (Array.isArray(written)) return written.map(sorted);
  const value = written as Record<string, unknown>;
  if (typeof value.toJSON === "function") return sorted(value.toJSON());
  // A plain object is twice as fast, but would take this key for its prototype.
  const copy = Object.hasOwn(value, "__proto__") ? Object.create(null) : {};
  for (const key of Object.keys(value).sort()) copy[key] = sorted(value[key]);
  return copy;
}

/** A short content hash that does not depend on the order of keys. */
export function digest(value: unknown): string {
  return hash("sha256", JSON.stringify(sorted(value)) ?? "").slice(0, 16);
}

/** A whole number in [0, 2^48) that is fixed by its parts and uniform over them. */
export function draw(...parts: (string | number)[]): number {
  return Number.parseInt(hash("sha256", parts.join("\n")).slice(0, 12), 16);
}
