import { childrenOf, isObject, type Json, type JsonObject, nestsDeeper, parseJson, toJson } from "../data/json.js";
import { LIMITS } from "../data/limits.js";

export const NO_OBJECT = "The arguments are not a JSON object.";

const isScalar = (value: unknown) => typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);

/** An application may pass what is not JSON, such as `undefined` for an argument that was left out. */
const copied = (args: JsonObject) => (childrenOf(args).every(isScalar) ? { ...args } : (toJson(args) as JsonObject));

/** Arguments arrive as an object, as JSON text, or as nothing at all. `raw` is set if they are none of those. */
export function readArguments(sent: Json | undefined): { args: JsonObject; raw?: string } {
  const value = typeof sent === "string" ? (sent.trim() === "" ? {} : parseJson(sent)) : (sent ?? {});
  if (value === null || (Array.isArray(value) && value.length === 0)) return { args: {} };
  if (value !== undefined && nestsDeeper(value, LIMITS.nesting)) return { args: {}, raw: "(nested too deeply)" };
  return isObject(value)
    ? { args: value === sent ? copied(value) : value }
    : { args: {}, raw: typeof sent === "string" ? sent : JSON.stringify(sent) };
}
