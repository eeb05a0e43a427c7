// A world's state is frozen, and a change makes a new one that shares the rest. That must cost what it touches.
import { isObject, type Json, type JsonObject, own } from "./json.js";

/** Copying a map with more keys takes longer than a whole episode. */
const MOST_COPIED = 500;

export type Container = JsonObject | Json[];

/** New values by key. Undefined removes the key. */
export type Changes = Map<string, Json | undefined>;

/** What a large map or list was made from. */
export interface Origin {
  readonly base: Container;
  readonly changes: Changes;
}

const origins = new WeakMap<object, Origin>();
const large = new WeakSet<object>();

export const originOf = (value: object) => origins.get(value);

export const isLarge = (value: object) => large.has(value) || origins.has(value);

/** Freezes new data in place. What is frozen already is taken to be so all the way down. */
export function frozen<T extends Json | undefined>(value: T): T {
  if (typeof value !== "object" || value === null || isLarge(value) || Object.isFrozen(value)) return value;
  const children = Object.values(value);
  if (children.length > MOST_COPIED) large.add(value);
  children.forEach(frozen);
  return Object.freeze(value) as T;
}

function copyWith(base: JsonObject, changes: Changes): JsonObject {
  const copy = { ...base, ...Object.fromEntries(changes) };
  for (const [key, value] of changes) if (value === undefined) delete copy[key];
  return copy as JsonObject;
}

/** A view of the map with the changes. If it `isWritable`, writing to it adds to them. */
export function overlay(base: JsonObject, changes: Changes, isWritable = false): JsonObject {
  const at = (key: string | symbol) =>
    typeof key === "symbol" ? undefined : changes.has(key) ? changes.get(key) : own(base, key);
  const write = (key: string | symbol, value?: Json) => isWritable && !!changes.set(String(key), value);
  return new Proxy<JsonObject>(
    {},
    {
      get: (empty, key) => (at(key) === undefined ? Reflect.get(empty, key) : at(key)),
      has: (empty, key) => at(key) !== undefined || key in empty,
      ownKeys: () => Object.keys(copyWith(base, changes)),
      getOwnPropertyDescriptor(_empty, key) {
        const value = at(key);
        return value === undefined ? undefined : { value, enumerable: true, configurable: true, writable: isWritable };
      },
      set: (_empty, key, value) => write(key, value),
      defineProperty: (_empty, key, { value }) => write(key, value),
      deleteProperty: (_empty, key) => write(key),
      preventExtensions: () => false,
    },
  );
}

/** A frozen map with the changes. A large one is not copied. */
export function changedMap(map: JsonObject, changes: Changes): JsonObject {
  for (const value of changes.values()) frozen(value);
  if (!isLarge(map)) return frozen(copyWith(map, changes));
  const earlier = origins.get(map);
  const origin = {
    base: (earlier?.base ?? map) as JsonObject,
    changes: new Map([...(earlier?.changes ?? []), ...changes]),
  };
  const view = overlay(origin.base, origin.changes);
  origins.set(view, origin);
  return view;
}

/** A frozen list with the item at this index replaced, added at the end, or with no `item` removed. */
export function changedList(list: Json[], index: number, item?: Json): Json[] {
  const copy = [...list];
  copy.splice(index, 1, ...(item === undefined ? [] : [frozen(item)]));
  if (copy.length > MOST_COPIED) origins.set(copy, { base: list, changes: new Map([[String(index), item]]) });
  return Object.freeze(copy) as Json[];
}

/** `mergeDeep` for frozen data. */
export function merged(base: JsonObject, patch: JsonObject): JsonObject {
  const entries = Object.entries(patch).map(([key, value]): [string, Json] => {
    const before = own(base, key);
    return [key, isObject(before) && isObject(value) ? merged(before, value) : value];
  });
  return changedMap(base, new Map(entries));
}
