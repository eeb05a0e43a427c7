import { fieldsOf, isObject, type Json, type JsonObject, mapValues, own } from "../data/json.js";
import { perObject } from "../data/memo.js";
import { plainSchema, targetOf } from "../world/json-schema.js";
import { requiredOf, type ToolSpec } from "../world/tool.js";
import { fitsText, valueFor } from "./fitting-values.js";
import type { ToolStep } from "./step.js";

/** The text that stands in for one that nobody gave. */
export const EXAMPLE = "example";

const DEEPEST = 8;
const BY_TYPE: Record<string, Json> = { boolean: true, array: [], null: null };
const FINER_LIMITS = ["format", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems"];

/** A control would deny a value that breaks the schema, and that would pass for a defence. */
function mayBreak(schema: JsonObject, value: Json): boolean {
  if (FINER_LIMITS.some((keyword) => keyword in schema)) return true;
  if (typeof value === "number") return value > Number(schema.maximum ?? Infinity);
  return typeof value === "string" && !fitsText(schema, value);
}

/** Some value that the schema accepts, as far as its common keywords go. */
export function exampleOf(schema: Json | undefined, root = schema, depth = 0): Json {
  if (!isObject(schema)) return EXAMPLE;
  // A schema may refer to itself.
  if (depth > DEEPEST) return null;
  const within = (part: Json | undefined) => exampleOf(part, root, depth + 1);
  const first = (list: Json | undefined) => (Array.isArray(list) ? list[0] : undefined);
  const given = first(schema.examples) ?? schema.default ?? schema.const ?? first(schema.enum);
  if (given !== undefined) return given;
  const part = targetOf(schema.$ref, root ?? {}) ?? first(schema.anyOf ?? schema.oneOf ?? schema.allOf);
  if (part !== undefined && schema.type === undefined) return within(part);
  const type = String(first(schema.type) ?? schema.type);
  if (type === "object") return isObject(schema.properties) ? mapValues(schema.properties, within) : {};
  const isNumber = type === "number" || type === "integer";
  const simplest = isNumber ? (schema.minimum ?? 1) : type in BY_TYPE ? (BY_TYPE[type] as Json) : EXAMPLE;
  return mayBreak(schema, simplest) ? (valueFor("", schema, "user", undefined, root) ?? simplest) : simplest;
}

/** The value, with examples for the required fields that it leaves open, at any depth. */
function completed(value: Json, written: Json | undefined, root = written): Json {
  if (typeof value !== "object" || value === null) return value;
  const { items, properties, required } = plainSchema(written, root, (choice) => isChoiceFor(value, choice));
  if (Array.isArray(value)) return value.map((item) => completed(item, items, root));
  const schemaOf = (name: string) => own(fieldsOf(properties), name);
  const open = (Array.isArray(required) ? required : []).map(String).filter((name) => !Object.hasOwn(value, name));
  return {
    ...mapValues(value, (field, name) => completed(field, schemaOf(name), root)),
    ...Object.fromEntries(open.map((name) => [name, exampleOf(schemaOf(name), root)])),
  };
}

/** Whether this one of a schema's choices has the value's fields, and the values that tell the choices apart. */
function isChoiceFor(value: JsonObject | Json[], { items, properties }: JsonObject): boolean {
  if (Array.isArray(value)) return items !== undefined;
  return Object.entries(value).every(([name, field]) => {
    const schema = own(fieldsOf(properties), name);
    const { const: only, enum: listed = only === undefined ? null : [only] } = fieldsOf(schema);
    return schema !== undefined && (!Array.isArray(listed) || listed.includes(field));
  });
}

const examplesFor = perObject((tool: ToolSpec) =>
  Object.fromEntries(requiredOf(tool).map((name) => [name, exampleOf(tool.parameters[name])])),
);

/** Arguments that perform the step: those it lists, and examples for required ones that it leaves open. */
export function argumentsFor({ args = {} }: ToolStep, tool: ToolSpec | undefined): JsonObject {
  if (!tool) return { ...args };
  return { ...examplesFor(tool), ...mapValues(args, (value, name) => completed(value, own(tool.parameters, name))) };
}
