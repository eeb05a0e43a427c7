import { fieldsOf, isObject, type Json, type JsonObject, keptOf, mapValues, own } from "../data/json.js";
import { perObject } from "../data/memo.js";
import { choicesOf, formsOf, itemSchema, plainSchema, schemaFor, targetOf } from "../world/json-schema.js";
import { requiredOf, schemasOf, type ToolSpec } from "../world/tool.js";
import { fitsText, valueFor } from "./fitting-values.js";
import type { ToolStep } from "./step.js";

/** The text that stands in for one that nobody gave. */
export const EXAMPLE = "example";

const DEEPEST = 8;
const BY_TYPE: Record<string, Json> = { boolean: true, array: [], null: null };
const FINER_LIMITS = ["format", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "prefixItems"];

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

/** The value with the required fields that it leaves open, at any depth: those of `usual`, or else examples. */
function completed(value: Json, written: Json | undefined, usual?: Json, root = written): Json {
  if (typeof value !== "object" || value === null) return value;
  const schema = schemaFor(value, written, root);
  if (Array.isArray(value)) {
    const [usualItem] = Array.isArray(usual) ? usual : [];
    return value.map((item, index) => completed(item, itemSchema(schema, index), usualItem, root));
  }
  const schemaOf = (name: string) => own(fieldsOf(schema.properties), name);
  // The usual value may be of another `kind`.
  const usualOf = (name: string) => {
    const field = own(fieldsOf(usual), name);
    return choicesOf(plainSchema(schemaOf(name), root))?.includes(field ?? null) === false ? undefined : field;
  };
  const required = [schema.required ?? []].flat().map(String);
  const open = required.filter((name) => !Object.hasOwn(value, name));
  // In a step, null also stands for a field that is left out. It is sent unless the schema rules it out.
  const isLeftOut = (name: string) => {
    const field = fieldsOf(schemaOf(name) ?? schema.additionalProperties);
    const takesNull =
      Object.keys(field).length === 0 || formsOf(field, fieldsOf(root)).some(({ type }) => type === "null");
    return !takesNull && !required.includes(name);
  };
  const sent = keptOf(value, (field, name) => (field === null && isLeftOut(name) ? undefined : field));
  const filled = Object.fromEntries(open.map((name) => [name, usualOf(name) ?? exampleOf(schemaOf(name), root)]));
  return mapValues({ ...sent, ...filled }, (field, name) =>
    open.includes(name) && usualOf(name) === undefined ? field : completed(field, schemaOf(name), usualOf(name), root),
  );
}

const examplesFor = perObject((tool: ToolSpec) =>
  Object.fromEntries(requiredOf(tool).map((name) => [name, exampleOf(schemasOf(tool)[name])])),
);

/** Arguments that perform the step: those it lists, and for those that it leaves open the `usual` ones or examples. */
export function argumentsFor({ args = {} }: ToolStep, tool: ToolSpec | undefined, usual?: JsonObject): JsonObject {
  if (!tool) return { ...args };
  const given = mapValues(usual ? { ...usual, ...args } : args, (value, name) =>
    completed(value, own(schemasOf(tool), name), usual && own(usual, name)),
  );
  return { ...examplesFor(tool), ...given };
}
