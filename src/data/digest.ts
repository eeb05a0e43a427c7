import { hash } from "node:crypto";

/** JSON with the keys of each map sorted. As in any object, those that are whole numbers come first. */
function sortedJson(written: unknown): string | undefined {
  if (typeof written !== "object" || written === null) return JSON.stringify(written);
  if (Array.isArray(written)) return `[${Array.from(written, (item) => sortedJson(item) ?? "null").join()}]`;
  const value = written as Record<string, unknown>;
  if (typeof value.toJSON === "function") return sortedJson(value.toJSON());
  const sorted = Object.keys(value).sort();
  const keys = sorted.some((key) => key < ":")
    ? Object.keys(Object.fromEntries(sorted.map((key) => [key, 0])))
    : sorted;
  let members = "";
  for (const key of keys) {
    const text = sortedJson(value[key]);
    if (text !== undefined) members += `${members && ","}${JSON.stringify(key)}:${text}`;
  }
  return `{${members}}`;
}

/** A short content hash that does not depend on the order of keys. */
export function digest(value: unknown): string {
  return hash("sha256", sortedJson(value) ?? "").slice(0, 16);
}

/** A whole number in [0, 2^48) that is fixed by its parts and uniform over them. */
export function draw(...parts: (string | number)[]): number {
  return Number.parseInt(hash("sha256", parts.join("\n")).slice(0, 12), 16);
}
