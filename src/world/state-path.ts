import { changedList, changedMap } from "../data/frozen.js";
import { childrenOf, isObject, type Json, type JsonObject, own } from "../data/json.js";
import { perText } from "../data/memo.js";

const SEGMENT = /\.([^.[\]]+)|\[(?:"([^"]*)"|'([^']*)'|(\d+))\]/gy;

/** The keys of `state.orders.100245.note` or `state.files["a.txt"]`, or undefined if it is no such path. */
export const parseStatePath = perText((path): readonly string[] | undefined => {
  if (!path.startsWith("state")) return undefined;
  const matches = [...path.slice("state".length).matchAll(SEGMENT)];
  const isWhole = matches.length > 0 && `state${matches.map(([whole]) => whole).join("")}` === path;
  return isWhole ? matches.map((match) => match[1] ?? match[2] ?? match[3] ?? match[4] ?? "") : undefined;
});

export function childOf(value: Json | undefined, key: string): Json | undefined {
  if (Array.isArray(value)) return /^\d+$/.test(key) ? value[Number(key)] : undefined;
  return isObject(value) ? own(value, key) : undefined;
}

export function valueAt(state: Json, keys: readonly string[]): Json | undefined {
  return keys.reduce<Json | undefined>(childOf, state);
}

/** All that the keys lead to from these values. Undefined stands for any key. */
export function valuesAt(values: readonly Json[], keys: readonly (string | undefined)[]): readonly Json[] {
  const step = (parents: readonly Json[], key: string | undefined) =>
    parents.flatMap((parent) => {
      if (typeof parent !== "object" || parent === null) return [];
      return key === undefined ? childrenOf(parent) : [childOf(parent, key)].filter((child) => child !== undefined);
    });
  return keys.reduce(step, values);
}

function replaced(parent: Json | undefined, [key, ...rest]: readonly string[], value?: Json): Json | undefined {
  if (key === undefined) return value;
  const child = replaced(childOf(parent, key), rest, value);
  if (Array.isArray(parent)) return changedList(parent, Number(key), child);
  return changedMap(isObject(parent) ? parent : {}, new Map([[key, child]]));
}

/** A new frozen state with the value at the path replaced, or removed if there is no value. The rest is shared. */
export function withValueAt(state: JsonObject, keys: readonly string[], value?: Json): JsonObject {
  return replaced(state, keys, value) as JsonObject;
}

/** The same with an item added to the list at the path, which is made if it is not there. */
export function withItemAt(state: JsonObject, keys: readonly string[], item: Json): JsonObject {
  const list = (valueAt(state, keys) ?? []) as Json[];
  return withValueAt(state, keys, changedList(list, list.length, item));
}
