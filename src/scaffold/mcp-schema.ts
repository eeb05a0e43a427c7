import { isObject, type Json, type JsonObject, mapValues } from "../data/json.js";
import { toolSchema } from "../world/schema.js";
import { valueAt } from "../world/state-path.js";

const KEPT = new Set(
  `type description default enum const format pattern minLength maxLength minimum maximum exclusiveMinimum
  exclusiveMaximum minItems maxItems required`.split(/\s+/),
);

/** References that fan out could otherwise make a small schema huge. */
const MOST_PARTS = 500;
const DEEPEST = 8;

/** One argument's schema as a world takes it: references written out, and keywords of the server's own left out. */
export function argumentSchema(written: Json, root: JsonObject): JsonObject {
  let parts = 0;
  const convert = (schema: Json | undefined, depth: number): JsonObject => {
    if (!isObject(schema) || depth > DEEPEST || ++parts > MOST_PARTS) return {};
    const { $ref, items, properties } = schema;
    const target = typeof $ref === "string" && $ref.startsWith("#/") && valueAt(root, $ref.split("/").slice(1));
    const kept = Object.fromEntries(Object.entries(schema).filter(([keyword]) => KEPT.has(keyword)));
    if (isObject(items)) kept.items = convert(items, depth + 1);
    if (isObject(properties)) kept.properties = mapValues(properties, (child) => convert(child, depth + 1));
    for (const keyword of ["anyOf", "oneOf", "allOf"]) {
      const choices = schema[keyword];
      if (Array.isArray(choices)) kept[keyword] = choices.map((choice) => convert(choice, depth + 1));
    }
    return { ...(target ? convert(target, depth + 1) : {}), ...kept };
  };
  const schema = convert(written, 0);
  return toolSchema.shape.parameters.safeParse({ schema }).success ? schema : {};
}
