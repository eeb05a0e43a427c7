import { resolve } from "node:path";
import type { z } from "zod";
import { type Json, mapValues } from "../data/json.js";
import type { Place, Placed } from "../files/place.js";
import { placeOf } from "../files/place.js";
import { besideFile, readText } from "../files/read.js";
import { validate } from "../files/validate.js";
import { readYaml } from "../files/yaml.js";
import { CaseCount, itemsInSuite } from "./case-limit.js";
import { suiteSchema } from "./schema.js";

type Outline = z.output<typeof suiteSchema>;

/** A suite file and those it extends, the base first. */
export type Layers = readonly Placed<Outline>[];

export function readLayers(file: string, from?: Place, seen: readonly string[] = []): Layers {
  if (seen.includes(resolve(file))) throw (from as Place).error("These suites extend each other in a circle.");
  new CaseCount().add(itemsInSuite(readText(file, from)), placeOf(file));
  const { value, place } = readYaml(file, from);
  const layer = { value: validate(suiteSchema, value, place), place };
  const base = layer.value.extends;
  return base
    ? [...readLayers(besideFile(place, base), place.at("extends"), [...seen, resolve(file)]), layer]
    : [layer];
}

/** A key that the last file to have it replaces whole. */
export function lastOf<Key extends keyof Outline>(
  layers: Layers,
  key: Key,
): Placed<NonNullable<Outline[Key]>> | undefined {
  const layer = layers.findLast(({ value }) => value[key] !== undefined);
  return layer && { value: layer.value[key] as NonNullable<Outline[Key]>, place: layer.place.at(key) };
}

/** Each entry of a map, with its own place. */
export function placedEntries<T>(map: Readonly<Record<string, T>> = {}, place: Place): Record<string, Placed<T>> {
  return mapValues(map, (value, name) => ({ value, place: place.at(name) }));
}

/** A map whose entries later files add to, or replace one by one. */
export function entriesOf<Key extends "agent" | "grader" | "controls" | "arms">(layers: Layers, key: Key) {
  const maps = layers.map(({ value, place }) => placedEntries<unknown>(value[key], place.at(key)));
  return Object.assign({}, ...maps) as Record<string, Placed<NonNullable<Outline[Key]>[string]>>;
}

/** The lists of cases in force: the last `cases`, and each `moreCases` from there on. Dropping a base's cases is never silent. */
export function caseLists(layers: Layers): { lists: Placed<Json[] | string>[]; warnings: string[] } {
  const from = Math.max(
    0,
    layers.findLastIndex(({ value }) => value.cases !== undefined),
  );
  const listsOf = ({ value, place }: Layers[number]) =>
    (["cases", "moreCases"] as const).flatMap((key) =>
      value[key] ? [{ value: value[key], place: place.at(key) }] : [],
    );
  const dropped = layers.slice(0, from).findLast((layer) => listsOf(layer).some(({ value }) => value.length > 0));
  const warning =
    dropped &&
    `${layers[from]?.place.at("cases")}: These cases replace those of ${dropped.place.source.file}, which are not run. To add to them, write moreCases.`;
  return { lists: layers.slice(from).flatMap(listsOf), warnings: warning ? [warning] : [] };
}
