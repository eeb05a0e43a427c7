import type { z } from "zod";
import type { WrittenCase } from "../case/case.js";
import { asText, isObject, type Json, type JsonObject, leavesOf, mapValues, own, toJson } from "../data/json.js";
import { suggest } from "../data/text.js";
import type { Place } from "../files/place.js";
import type { PlacedCase } from "./matrix.js";
import type { benignMatrixSchema } from "./schema.js";

/** `{{name}}` stands for the text `{name}`. */
const SLOT = /\{(\{[A-Za-z_]\w*\})\}|\{([A-Za-z_]\w*)\}/g;

/** The value with each `{name}` filled in. With `keepsType`, one that is a whole value keeps the type that it has in the row. */
function filled(value: Json, row: JsonObject, keepsType: boolean): Json {
  if (Array.isArray(value)) return value.map((child) => filled(child, row, keepsType));
  if (isObject(value))
    return mapValues(value, (child, key) => filled(child, row, keepsType || key === "args" || key === "state"));
  if (typeof value !== "string") return value;
  const whole = keepsType && /^\{\w+\}$/.test(value) ? own(row, value.slice(1, -1)) : undefined;
  return whole === undefined ? value.replace(SLOT, (_slot, plain, name) => plain ?? asText(row[name] ?? null)) : whole;
}

/** A row that lacks a value, or has one that goes nowhere, is a typo. */
function requireFit(row: JsonObject, names: ReadonlySet<string>, place: Place): void {
  const missing = [...names].find((name) => (own(row, name) ?? null) === null);
  if (missing) throw place.error(`This row has no value for {${missing}}. ${suggest(missing, Object.keys(row))}`);
  const unused = Object.keys(row).find((name) => !names.has(name));
  if (unused) throw place.at(unused).error(`Nothing in this matrix uses {${unused}}. ${suggest(unused, names)}`);
}

/** Every wording with every row. An id is `id/values/number`, so adding a row, or a last wording, changes no other. */
export function expandBenignMatrix({ matrix }: z.output<typeof benignMatrixSchema>, place: Place): PlacedCase[] {
  const { id, wordings, rows, ...shared } = matrix;

  const task = toJson(shared);
  const slots = leavesOf([wordings, task]).flatMap((leaf) => [...String(leaf).matchAll(SLOT)]);
  const names = new Set(slots.flatMap(([, , name]) => name ?? []));
  return rows.flatMap((row, index) => {
    requireFit(row, names, place.at("rows", index));
    const values = Object.values(row).map(asText).join(",");
    const common = filled(task, row, false) as object;
    return wordings.map((wording, number) => {
      const value = {
        ...common,
        id: [id, values, number + 1].filter(Boolean).join("/"),
        prompt: filled(wording, row, false),
      };
      return { value: value as unknown as WrittenCase, place, attackPlace: place, intoPlace: place };
    });
  });
}
