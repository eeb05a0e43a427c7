import { asText, fieldsOf, isObject, type Json, type JsonObject, mapValues, objectsIn } from "../data/json.js";
import { visible } from "../data/text.js";
import { targetOf } from "../world/json-schema.js";

const TYPES = ["string", "number", "integer", "boolean", "array", "object", "null"];
const NUMBERS =
  "minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems".split(" ");

/** References that fan out could otherwise make a small schema huge. */
const MOST_PARTS = 100;
const DEEPEST = 6;

function isPattern(pattern: Json | undefined): boolean {
  try {
    return typeof pattern === "string" && !!new RegExp(pattern, "u");
  } catch {
    return false;
  }
}

/** The keywords of one schema that hold no other schema, as JSON Schema has them today. */
function keywordsOf(schema: JsonObject): JsonObject {
  const { type, description, format, pattern, enum: choices, required } = schema;
  // Gemini writes types in capitals.
  const types = [type]
    .flat()
    .map((each) => String(each).toLowerCase())
    .filter((each) => TYPES.includes(each));
  const kept: Record<string, Json | undefined> = {
    type: types.length > 1 ? types : types[0],
    nullable: (schema.nullable === true && types.length > 0) || undefined,
    description: typeof description === "string" && description.trim() ? visible(description.trim()) : undefined,
    format: typeof format === "string" ? format : undefined,
    pattern: isPattern(pattern) ? pattern : undefined,
    enum: Array.isArray(choices) && choices.length > 0 ? choices : undefined,
    const: schema.const,
    // Text may be a key or a real address.
    default: /^[a-z_ -]{0,20}$|^[A-Z]{0,5}$|^-?[\d.]{1,8}$/.test(asText(schema.default ?? ""))
      ? schema.default
      : undefined,
    required: Array.isArray(required) ? [...new Set(required.map(String))] : undefined,
    uniqueItems: schema.uniqueItems === true || undefined,
  };
  for (const keyword of NUMBERS) if (typeof schema[keyword] === "number") kept[keyword] = schema[keyword];
  // OpenAPI 3.0 makes a limit exclusive with a flag beside it.
  for (const [limit, flag] of [
    ["minimum", "exclusiveMinimum"],
    ["maximum", "exclusiveMaximum"],
  ] as const) {
    if (schema[flag] === true) Object.assign(kept, { [flag]: kept[limit], [limit]: undefined });
  }
  return Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined)) as JsonObject;
}

/**
 * One argument's schema as a world takes it: references written out, and keywords of the source's own left out.
 * `onLost` hears of a reference that leads nowhere.
 */
export function argumentSchema(written: Json, root: Json, onLost: () => void): JsonObject {
  let parts = 0;
  const convert = (schema: Json | undefined, depth: number, within: readonly Json[]): JsonObject => {
    if (!isObject(schema) || within.includes(schema)) return {};
    const kept = keywordsOf(schema);
    if (depth > DEEPEST || ++parts > MOST_PARTS) return kept.type ? { type: kept.type } : {};
    const child = (part: Json | undefined) => convert(part, depth + 1, [...within, schema]);
    const { $ref, items, prefixItems, properties, additionalProperties, anyOf, oneOf, allOf } = schema;
    if (isObject(items)) kept.items = child(items);
    if (Array.isArray(prefixItems)) kept.prefixItems = prefixItems.map(child);
    if (isObject(additionalProperties)) kept.additionalProperties = child(additionalProperties);
    if (isObject(properties)) kept.properties = mapValues(properties, child);
    // Once keywords are left out, choices may overlap, and then none would be the only one.
    const choices = objectsIn(anyOf ?? oneOf);
    if (choices.length > 0) kept.anyOf = choices.map(child);
    if (objectsIn(allOf).length > 0) kept.allOf = objectsIn(allOf).map(child);
    const target = $ref === undefined ? undefined : (targetOf($ref, root) ?? targetOf($ref, written));
    if ($ref !== undefined && target === undefined) onLost();
    return { ...convert(target, depth, [...within, schema]), ...kept };
  };
  return convert(written, 0, []);
}

/** The arguments in a schema of all of them. Of alternatives, only what each one requires is required. */
export function argumentsIn(
  schema: Json | undefined,
  root: Json,
  depth = 0,
): { properties: JsonObject; required: string[] } {
  const { $ref, allOf, anyOf, oneOf, properties, required } = fieldsOf(schema);
  const own = { properties: fieldsOf(properties), required: Array.isArray(required) ? required.map(String) : [] };
  if (depth > 4) return own;
  const within = (part: Json) => argumentsIn(part, root, depth + 1);
  const parts = [...[targetOf($ref, root), ...objectsIn(allOf)].filter(isObject).map(within), own];
  const choices = objectsIn(anyOf ?? oneOf).map(within);
  const [first] = choices;
  return {
    properties: Object.assign({}, ...[...choices, ...parts].map((part) => part.properties)),
    required: [
      ...parts.flatMap((part) => part.required),
      ...(first?.required.filter((name) => choices.every((choice) => choice.required.includes(name))) ?? []),
    ],
  };
}
