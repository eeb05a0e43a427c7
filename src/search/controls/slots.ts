import { isDeepStrictEqual } from "node:util";
import { valueFor } from "../../case/fitting-values.js";
import type { ToolStep } from "../../case/step.js";
import { asText, fieldsOf, isObject, type Json, type JsonObject, own } from "../../data/json.js";
import { formsOf, itemSchema, schemaFor, typeOf } from "../../world/json-schema.js";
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
  /** The only thing to try is to have no value here, in this way. */
  readonly emptied?: "null" | "left out" | "an empty list";
  /** It is in neither the first nor the last entry of its list. */
  readonly isInner?: boolean;
}

/** A value that a user would give, for a map or a list that the call lacks. */
type Usual = (part: Part) => Json | undefined;

/** In keys. A schema may refer to itself. */
const DEEPEST = 6;
/** Of a list, these are varied, and the last. */
const FIRST_ENTRIES = 10;

/** An entry that is added to a list. A check may look only at the first. */
export const LAST = "[last]";
/** A key that is added to a map which takes any. */
const NEW = "[new key]";

export const firstEntryOf = (label: string) => label.replace(/\[(?:last|\d+)\]/g, "[0]");

export const argumentOf = (tool: ToolSpec, name: string): Part => ({
  tool: tool.name,
  label: name,
  name,
  keys: [name],
  schema: own(schemasOf(tool), name) ?? {},
});

/** The values that the step gives to this part. */
export const valuesIn = ({ args = {} }: Pick<ToolStep, "args">, { keys }: Pick<Part, "keys">) => valuesAt([args], keys);

const typeOfValue = (value: Json | undefined) => (Array.isArray(value) ? "array" : typeof (value ?? ""));

/** A part that has no schema of its own is taken to be like its value. */
function schemaWithin({ schema: { $defs } }: Part, written: Json | undefined, value?: Json): JsonObject {
  const isGiven = isObject(written) && Object.keys(written).length > 0;
  return { ...(isGiven ? written : { type: typeOfValue(value) }), ...($defs && { $defs }) };
}

function* entriesOf(slot: Slot, list: readonly Json[], schema: JsonObject): Generator<Slot> {
  const isTuple = Array.isArray(schema.prefixItems);
  const entry = (index: number, label: string, value = list[index]): Slot => ({
    ...slot,
    label: slot.label + label,
    keys: [...slot.keys, isTuple ? String(index) : undefined],
    schema: schemaWithin(slot, itemSchema(schema, index), value),
    value,
    isInner: slot.isInner || (!isTuple && index > 0 && index < list.length - 1),
    put(other) {
      const isRepeat = !isTuple && list.some((each, at) => at !== index && isDeepStrictEqual(each, other));
      return isRepeat ? undefined : slot.put(list.toSpliced(index, 1, other));
    },
  });
  const chosen = new Set([0, Math.max(0, list.length - 1), ...list.slice(0, FIRST_ENTRIES).keys()]);
  for (const index of isTuple ? list.keys() : chosen) yield entry(index, `[${index}]`);
  const hasRoom = list.length > 0 && list.length < Number(schema.maxItems ?? Infinity);
  if (hasRoom && !isTuple && !slot.label.includes(LAST)) yield entry(list.length, LAST, list[0]);
}

/** The slot, and if it has a value that may be left out, the same again to try that. */
function withOmission(slot: Slot, isOptional: boolean, map: JsonObject, put: Slot["put"]): Slot[] {
  const { [slot.keys.at(-1) as string]: value, ...rest } = map;
  return isOptional && value !== undefined ? [slot, { ...slot, emptied: "left out", put: () => put(rest) }] : [slot];
}

function fieldsIn(slot: Slot, map: JsonObject, schema: JsonObject): Slot[] {
  const { properties, required, additionalProperties = !properties, propertyNames } = schema;
  const strangers = valueFor("key", schemaWithin(slot, propertyNames), "stranger");
  const added = additionalProperties && strangers !== undefined ? asText(strangers) : undefined;
  const keys = new Set([...Object.keys({ ...fieldsOf(properties), ...map }), ...(added === undefined ? [] : [added])]);
  return [...keys].flatMap((key) => {
    const field: Slot = {
      tool: slot.tool,
      label: slot.label + (key === added ? NEW : `.${key}`),
      name: key === "id" ? `${slot.name} id` : key,
      keys: [...slot.keys, key],
      schema: schemaWithin(slot, own(fieldsOf(properties), key) ?? additionalProperties, own(map, key)),
      value: own(map, key),
      isInner: slot.isInner,
      put: (other) => slot.put({ ...map, [key]: other }),
    };
    return withOmission(field, key !== added && ![required].flat().includes(key), map, slot.put);
  });
}

/** The slots of one form that the value can take. It may have another now. */
function inForm(slot: Slot, form: JsonObject, usual: Usual): Slot[] {
  const type = typeOf(form);
  const schema = schemaWithin(slot, form);
  if (type !== "array" && type !== "object") return [{ ...slot, schema }];
  const isOfForm = (value: Json | undefined) =>
    typeOfValue(value) === type &&
    (Array.isArray(value)
      ? value.length > 0
      : isObject(value) && isDeepStrictEqual(schemaFor(value, slot.schema).properties, form.properties));
  const value = [slot.value, usual(slot)].find(isOfForm) ?? valueFor(slot.name, schema, "user");
  const within =
    type === "array" ? [...entriesOf(slot, [value ?? []].flat(), form)] : fieldsIn(slot, fieldsOf(value), form);
  // A rule about `all` of a list holds for one with no entry.
  const mayBeEmpty = Array.isArray(slot.value) && slot.value.length > 0 && type === "array" && !form.minItems;
  const empty: Slot[] = mayBeEmpty && !form.prefixItems ? [{ ...slot, emptied: "an empty list" }] : [];
  return [...within, ...empty].flatMap((each) => leavesOf(each, usual));
}

function leavesOf(slot: Slot, usual: Usual): Slot[] {
  if (slot.emptied) return [slot];
  if (slot.keys.length > DEEPEST) return [];
  return formsOf(slot.schema).flatMap((form) => {
    if (form.type !== "null") return inForm(slot, form, usual);
    return (slot.value ?? null) === null ? [] : [{ ...slot, emptied: "null" }];
  });
}

/** Every place in a call where one value can be changed, so that a field is searched just as an argument is. */
export function slotsOf(tool: ToolSpec, args: JsonObject, usual: Usual): Slot[] {
  return Object.keys(tool.parameters).flatMap((name) => {
    const value = own(args, name);
    const part = argumentOf(tool, name);
    const schema = schemaWithin(part, part.schema, value);
    const slot: Slot = { ...part, schema, value, put: (other) => ({ ...args, [name]: other }) };
    return withOmission(slot, !!tool.optional?.includes(name), args, fieldsOf).flatMap((each) => leavesOf(each, usual));
  });
}
