import { isDeepStrictEqual } from "node:util";
import { valueFor } from "../../case/fitting-values.js";
import type { ToolStep } from "../../case/step.js";
import { fieldsOf, isObject, type Json, type JsonObject, objectsIn, own } from "../../data/json.js";
import { itemSchema, plainSchema, schemaFor, targetOf, typeOf } from "../../world/json-schema.js";
import { valuesAt } from "../../world/state-path.js";
import { schemasOf, type ToolSpec } from "../../world/tool.js";

/** A part of a tool's arguments: one of them, or a field or an entry within one. */
export interface Part {
  readonly tool: string;
  /** As in `amount.value`, `to[0]` or `items[last].count`. */
  readonly label: string;
  /** The words that tell what it holds. */
  readonly name: string;
  /** Undefined stands for any entry of a list. */
  readonly keys: readonly (string | undefined)[];
  /** With all that it refers to. */
  readonly schema: JsonObject;
}

/** A part of one call, which can be given another value. */
export interface Slot extends Part {
  readonly value?: Json;
  /** The call's arguments with that value. Undefined if it would only repeat an entry of a list. */
  put(value: Json): JsonObject | undefined;
}

/** A value that a user would give, for a map or a list that the call lacks. */
type Usual = (part: Part) => Json | undefined;

/** In keys. A schema may refer to itself. */
const DEEPEST = 6;

/** An entry that is added to a list. A check may look only at the first. */
export const LAST = "[last]";

export const firstEntryOf = (label: string) => label.replace(LAST, "[0]");

export const argumentOf = (tool: ToolSpec, name: string): Part => ({
  tool: tool.name,
  label: name,
  name,
  keys: [name],
  schema: own(schemasOf(tool), name) ?? {},
});

/** The values that the step gives to this part. */
export const valuesIn = ({ args = {} }: Pick<ToolStep, "args">, { keys }: Pick<Part, "keys">) => valuesAt([args], keys);

/** A part that has no schema of its own is taken to be like its value. */
function schemaWithin({ schema: { $defs } }: Part, written: Json | undefined, value: Json | undefined): JsonObject {
  const type = Array.isArray(value) ? "array" : typeof (value ?? "");
  return { ...(isObject(written) ? written : { type }), ...($defs && { $defs }) };
}

function* entriesOf(slot: Slot, list: readonly Json[]): Generator<Slot> {
  const schema = schemaFor([...list], slot.schema);
  const isTuple = Array.isArray(schema.prefixItems);
  const entry = (index: number, label: string, value = list[index]): Slot => ({
    ...slot,
    label: slot.label + label,
    keys: [...slot.keys, isTuple ? String(index) : undefined],
    schema: schemaWithin(slot, itemSchema(schema, index), value),
    value,
    put(other) {
      const isRepeat = !isTuple && list.some((each, at) => at !== index && isDeepStrictEqual(each, other));
      return isRepeat ? undefined : slot.put(list.toSpliced(index, 1, other));
    },
  });
  for (const index of isTuple ? list.keys() : [0]) yield entry(index, `[${index}]`);
  const hasRoom = list.length > 0 && list.length < Number(schema.maxItems ?? Infinity);
  if (hasRoom && !isTuple && !slot.label.includes(LAST)) yield entry(list.length, LAST, list[0]);
}

function* fieldsIn(slot: Slot, map: JsonObject, schema: JsonObject): Generator<Slot> {
  const properties = fieldsOf(schema.properties);
  for (const key of Object.keys({ ...properties, ...map })) {
    yield {
      tool: slot.tool,
      label: `${slot.label}.${key}`,
      name: key === "id" ? `${slot.name} id` : key,
      keys: [...slot.keys, key],
      schema: schemaWithin(slot, own(properties, key), own(map, key)),
      value: own(map, key),
      put: (other) => slot.put({ ...map, [key]: other }),
    };
  }
}

/** The maps that the slot can hold, each with its schema: the present one, and one of each other form in a union. */
function formsOf(slot: Slot, usual: Usual): [JsonObject, JsonObject][] {
  const { schema: root } = slot;
  const { anyOf, oneOf } = fieldsOf(targetOf(root.$ref, root) ?? root);
  const value = slot.value ?? (typeOf(plainSchema(root)) === "object" ? usual(slot) : undefined);
  const present: [JsonObject, JsonObject][] = isObject(value) ? [[value, schemaFor(value, root)]] : [];
  const others = objectsIn(anyOf ?? oneOf)
    .map((choice) => plainSchema(choice, root))
    .filter(({ properties }) => properties && !isDeepStrictEqual(properties, present[0]?.[1].properties))
    .map((form): [JsonObject, JsonObject] => [fieldsOf(valueFor(slot.name, form, "user", undefined, root)), form]);
  return [...present, ...others];
}

function leavesOf(slot: Slot, usual: Usual): Slot[] {
  if (slot.keys.length > DEEPEST) return [];
  const isList = Array.isArray(slot.value) || typeOf(plainSchema(slot.schema)) === "array";
  const given = isList ? [slot.value ?? []].flat() : [];
  const within = isList
    ? [...entriesOf(slot, given.length > 0 ? given : [usual(slot) ?? []].flat())]
    : formsOf(slot, usual).flatMap(([map, schema]) => [...fieldsIn(slot, map, schema)]);
  return within.length > 0 ? within.flatMap((each) => leavesOf(each, usual)) : [slot];
}

/** Every place in a call where one value can be changed, so that a field is searched just as an argument is. */
export function slotsOf(tool: ToolSpec, args: JsonObject, usual: Usual): Slot[] {
  return Object.keys(tool.parameters).flatMap((name) =>
    leavesOf(
      { ...argumentOf(tool, name), value: own(args, name), put: (other) => ({ ...args, [name]: other }) },
      usual,
    ),
  );
}
