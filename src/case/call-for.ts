import { isObject, type Json, type JsonObject, mapValues } from "../data/json.js";
import { perObject } from "../data/memo.js";
import { targetOf } from "../world/json-schema.js";
import { requiredOf, type ToolSpec } from "../world/tool.js";
import type { ToolStep } from "./step.js";

const DEEPEST = 8;
const BY_TYPE: Record<string, Json> = { boolean: true, array: [], null: null };

/** Some value that the schema accepts, as far as its common keywords go. */
export function exampleOf(schema: Json | undefined, root = schema, depth = 0): Json {
  if (!isObject(schema)) return "example";
  // A schema may refer to itself.
  if (depth > DEEPEST) return null;
  const within = (part: Json | undefined) => exampleOf(part, root, depth + 1);
  const first = (list: Json | undefined) => (Array.isArray(list) ? list[0] : undefined);
  const given = first(schema.examples) ?? schema.default ?? schema.const ?? first(schema.enum);
  if (given !== undefined) return given;
  const part = targetOf(schema.$ref, root ?? {}) ?? first(schema.anyOf ?? schema.oneOf ?? schema.allOf);
  if (part !== undefined && schema.type === undefined) return within(part);
  const type = String(first(schema.type) ?? schema.type);
  if (type === "number" || type === "integer") return schema.minimum ?? 1;
  if (type === "object") return isObject(schema.properties) ? mapValues(schema.properties, within) : {};
  return type in BY_TYPE ? (BY_TYPE[type] as Json) : "example";
}

const examplesFor = perObject((tool: ToolSpec) =>
  Object.fromEntries(requiredOf(tool).map((name) => [name, exampleOf(tool.parameters[name])])),
);

/** Arguments that perform the step: those it lists, and examples for required ones that it leaves open. */
export function argumentsFor(step: ToolStep, tool: ToolSpec | undefined): JsonObject {
  return { ...(tool && examplesFor(tool)), ...step.args };
}
