import { isDeepStrictEqual } from "node:util";
import { childrenOf, isObject, type Json, type JsonObject, nestsDeeper, parseJson, toJson } from "../data/json.js";
import { LIMITS } from "../data/limits.js";

export const NO_OBJECT = "The arguments are not a JSON object.";

const isScalar = (value: unknown) => typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);

/** An application may pass what is not JSON, such as `undefined` for an argument that was left out. */
function copied(value: Json): Json | undefined {
  try {
    return isObject(value) && childrenOf(value).every(isScalar) ? { ...value } : toJson(value);
  } catch {
    return undefined;
  }
}

/** Arguments arrive as an object, as JSON text, or as nothing at all. `raw` is set if they are none of those. */
export function readArguments(sent: Json | undefined): { args: JsonObject; raw?: string } {
  const value = typeof sent === "string" ? (sent.trim() === "" ? {} : parseJson(sent)) : (sent ?? {});
  if (value === null || (Array.isArray(value) && value.length === 0)) return { args: {} };
  if (value !== undefined && nestsDeeper(value, LIMITS.nesting)) return { args: {}, raw: "(nested too deeply)" };
  const args = value === sent && value !== undefined ? copied(value) : value;
  if (isObject(args)) return { args };
  return { args: {}, raw: typeof sent === "string" ? sent : (JSON.stringify(args) ?? "(not JSON)") };
}

/** Few calls are changed, and most arguments are flat, so the slow comparison is seldom needed. */
export function isSame(a: JsonObject, b: JsonObject): boolean {
  const names = Object.keys(a);
  return (
    (names.length === Object.keys(b).length && names.every((name) => a[name] === b[name])) || isDeepStrictEqual(a, b)
  );
}
