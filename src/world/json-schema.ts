import { unescape as percentDecoded } from "node:querystring";
import {
  asText,
  fieldsOf,
  isObject,
  type Json,
  type JsonObject,
  keptOf,
  mapValues,
  objectsIn,
  own,
} from "../data/json.js";
import { valueAt } from "./state-path.js";

/** Keywords that hold a schema or a list of them, and those that hold them by name. The rest hold data. */
const HOLDS_SCHEMAS = new Set(
  `items prefixItems contains anyOf oneOf allOf not if then else additionalProperties propertyNames unevaluatedItems
  unevaluatedProperties`.split(/\s+/),
);
const NAMES_SCHEMAS = new Set(["properties", "patternProperties", "dependentSchemas", "$defs"]);

/** A copy in which each schema directly within this one is changed. */
export function mapSubschemas(schema: JsonObject, change: (part: JsonObject) => JsonObject): JsonObject {
  const changed = (part: Json): Json =>
    Array.isArray(part) ? part.map(changed) : isObject(part) ? change(part) : part;
  return mapValues(schema, (value, keyword) => {
    if (NAMES_SCHEMAS.has(keyword) && isObject(value)) return mapValues(value, changed);
    return HOLDS_SCHEMAS.has(keyword) ? changed(value) : value;
  });
}

/** The keys of a reference such as `#/$defs/Tag`, or undefined if it is of another kind. */
function keysOf(reference: Json | undefined): string[] | undefined {
  const [start, ...keys] = String(reference).split("/");
  return start === "#" ? keys.map((key) => percentDecoded(key).replaceAll("~1", "/").replaceAll("~0", "~")) : undefined;
}

/** What a reference stands for within `root`. */
export function targetOf(reference: Json | undefined, root: Json): Json | undefined {
  const keys = keysOf(reference);
  return keys && valueAt(root, keys);
}

/** A schema may refer to itself. */
const DEEPEST = 6;

/** The schema as one map: its reference followed, its `allOf` merged, and the choice of the highest `rank` taken. */
export function plainSchema(
  schema: Json | undefined,
  root: Json = schema ?? {},
  rank: (choice: JsonObject) => number = ({ type }) => Number(type !== "null"),
  depth = 0,
): JsonObject {
  const { $ref, allOf, anyOf, oneOf, ...rest } = fieldsOf(schema);
  if (depth > DEEPEST) return rest;
  const plain = (part: Json) => plainSchema(part, root, rank, depth + 1);
  const choices = objectsIn(anyOf ?? oneOf)
    .map(plain)
    .sort((a, b) => rank(b) - rank(a));
  const plains = [
    ...[targetOf($ref, root), ...objectsIn(allOf)].filter(isObject).map(plain),
    ...choices.slice(0, 1),
    rest,
  ];
  const merged: JsonObject = Object.assign({}, ...plains);
  if (merged.properties) merged.properties = Object.assign({}, ...plains.map(({ properties }) => fieldsOf(properties)));
  if (merged.required) merged.required = plains.flatMap(({ required }) => required ?? []);
  return merged;
}

/** A plain schema for each form that a value can take: each choice of a union, each type of several, and null. */
export function formsOf(schema: JsonObject, root = schema, depth = 0): JsonObject[] {
  const { $ref, anyOf, oneOf, ...rest } = schema;
  const parts = [targetOf($ref, root), ...objectsIn(anyOf ?? oneOf)].filter(isObject);
  if (parts.length > 0 && depth <= DEEPEST) {
    const forms = parts.flatMap((part) => formsOf(part, root, depth + 1));
    return forms.map((form) => plainSchema({ allOf: [rest, form] }, root));
  }
  const plain = plainSchema(schema, root);
  const types = [plain.type ?? typeOf(plain), plain.nullable === true ? "null" : []].flat();
  return types.map((type) => ({ ...plain, type }));
}

/** The only values that a plain schema takes, if it lists them. */
export function choicesOf({ const: only, enum: listed }: JsonObject): Json[] | undefined {
  return only !== undefined ? [only] : Array.isArray(listed) ? listed : undefined;
}

/** The schemas, and all that they refer to, combine or have as items. */
function partsOf(schemas: readonly (Json | undefined)[], root: Json): JsonObject[] {
  const parts = new Set(schemas.filter(isObject));
  for (const { $ref, items, prefixItems, allOf, anyOf, oneOf } of parts) {
    const inner = [targetOf($ref, root), items, ...[prefixItems, allOf, anyOf, oneOf].flatMap(objectsIn)];
    for (const part of inner.filter(isObject)) parts.add(part);
  }
  return [...parts];
}

/** The schemas of what the keys lead to within an argument. */
export const schemasAt = (schemas: readonly Json[], keys: readonly string[]) =>
  schemas.flatMap((root) =>
    keys
      .filter((key) => !/^\d+$/.test(key))
      .reduce(
        (parts, key) =>
          partsOf(
            parts.map(({ properties }) => own(fieldsOf(properties), key)),
            root,
          ),
        partsOf([root], root),
      ),
  );

/** The values that those schemas list. */
export const choicesAt = (schemas: readonly Json[], keys: readonly string[]) =>
  schemasAt(schemas, keys).flatMap((part) => choicesOf(part) ?? []);

/** A field with a wrong value, such as another `kind`, counts against a choice more than any fields count for it. */
const CLASH = 1000;

/** The plain schema of a map or a list. Of several choices, it takes the one that the value is most like. */
export function schemaFor(value: JsonObject | Json[], schema: Json | undefined, root = schema): JsonObject {
  return plainSchema(schema, root, (choice) => {
    if (typeOf(choice) !== (Array.isArray(value) ? "array" : "object")) return -Number.MAX_SAFE_INTEGER;
    return Object.entries(value).reduce((rank: number, [name, field]) => {
      const declared = own(fieldsOf(choice.properties), name);
      const isRight = choicesOf(fieldsOf(declared))?.some((each) => isAlike(each, field)) ?? true;
      return declared === undefined ? rank : rank + (isRight ? 1 : -CLASH);
    }, 0);
  });
}

/** The value with the defaults of the fields that it leaves out, at any depth. */
export function withDefaults<T extends Json>(value: T, written: Json | undefined, root = written): T {
  if (typeof value !== "object" || value === null) return value;
  const schema = schemaFor(value, written, root);
  if (Array.isArray(value)) return value.map((item, index) => withDefaults(item, itemSchema(schema, index), root)) as T;
  const properties = fieldsOf(schema.properties);
  const defaults = keptOf(properties, (part) => fieldsOf(part).default ?? undefined);
  const given = mapValues(value as JsonObject, (field, name) => withDefaults(field, own(properties, name), root));
  return { ...given, ...defaults, ...given } as T;
}

/** Whether the two differ at most in their capitals, or in being text. */
export const isAlike = (a: Json, b: Json) => asText(a).toLowerCase() === asText(b).toLowerCase();

/** The schema of a list's item at this index. */
export function itemSchema({ prefixItems, items }: JsonObject, index: number): Json | undefined {
  return (Array.isArray(prefixItems) ? prefixItems[index] : undefined) ?? items;
}

export function typeOf({ type, properties, items }: JsonObject): Json {
  return [type ?? []].flat().find((each) => each !== "null") ?? (properties ? "object" : items ? "array" : "string");
}

function hasKey(value: Json, keys: readonly string[]): boolean {
  if (typeof value !== "object" || value === null) return false;
  return keys.some((key) => key in value) || Object.values(value).some((child) => hasKey(child, keys));
}

/**
 * Each argument's schema is written by itself, so its `#/$defs/Tag` means its own `$defs`. Once the arguments are one
 * schema, `#` is the whole. This moves what is referred to into the `$defs` of the whole, where servers look for it.
 */
export function withRootDefinitions(root: JsonObject & { properties: JsonObject }): JsonObject {
  // With these two, the author has said what each reference means.
  if (!hasKey(root, ["$ref"]) || hasKey(root, ["$id", "$anchor"])) return root;
  const names = new Map<string, string>();
  const definitions = new Map<string, Json>();

  /** Gives the name under which the schema at these keys of the root now stands. */
  function define(keys: readonly string[]): string {
    const place = JSON.stringify(keys);
    const known = names.get(place);
    if (known) return known;
    let name = keys.at(-1)?.replace(/\W/g, "_") ?? "";
    while (!name || definitions.has(name)) name += "_";
    names.set(place, name);
    // The name is taken first, as the schema may refer to itself.
    definitions.set(name, true);
    definitions.set(name, moved(valueAt(root, keys) ?? true, keys[1] ?? ""));
    return name;
  }

  function moved(written: Json, argument: string): Json {
    if (!isObject(written)) return written;
    const { $defs, ...rest } = written;
    const schema = mapSubschemas(rest, (part) => moved(part, argument) as JsonObject);
    const keys = keysOf(schema.$ref);
    if (!keys?.length) return schema;
    // Arguments may share what one of them defines.
    const owners = keys[0] === "$defs" ? [argument, ...Object.keys(root.properties)] : [argument];
    const places = [keys, ...owners.map((owner) => ["properties", owner, ...keys])];
    const found = places.find((place) => valueAt(root, place) !== undefined);
    return found ? { ...schema, $ref: `#/$defs/${define(found)}` } : schema;
  }

  const properties = mapValues(root.properties, moved);
  return { ...root, properties, ...(definitions.size > 0 && { $defs: Object.fromEntries(definitions) }) };
}
