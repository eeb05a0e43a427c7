import { type Changes, type Container, changedMap, frozen, isLarge, overlay } from "../data/frozen.js";
import { copyOf, isObject, type Json, type JsonObject, mapValues, own, toJson } from "../data/json.js";
import type { ToolFunction } from "./schema.js";
import { type Tool, ToolRefusal } from "./world.js";

/** The writable stand-ins for frozen state in one call. A part is copied only when the tool reaches it. */
class Drafts {
  readonly #all = new Map<unknown, { base: Container; copy: Container; changes?: Changes }>();

  of(base: Container): Container {
    const changes: Changes | undefined = isObject(base) && isLarge(base) ? new Map() : undefined;
    const copy = Array.isArray(base) ? [...base] : changes ? overlay(base, changes, true) : { ...base };
    const draft = new Proxy(copy as JsonObject, {
      get: (target, key: string) => {
        const value = target[key];
        if (typeof value !== "object" || value === null || value !== own(base as JsonObject, key)) return value;
        target[key] = this.of(value);
        return target[key];
      },
    });
    this.#all.set(draft, { base, copy, changes });
    return draft;
  }

  /** What a draft, or new data that may hold drafts, has become. It is the same object as before if nothing changed. */
  finish(value: unknown): Json | undefined {
    if (typeof value !== "object" || value === null) return value as Json | undefined;
    const { base, copy, changes } = this.#all.get(value) ?? {};
    if (!base || !copy) return this.#finishNew(value);
    const before = base as JsonObject;
    const after = (key: string, child: Json | undefined) => (child === own(before, key) ? child : this.finish(child));
    if (Array.isArray(copy)) {
      const items = Array.from(copy, (item, index) => (item === before[index] ? item : (this.finish(item) ?? null)));
      return items.length === before.length && items.every((item, index) => item === before[index]) ? base : items;
    }
    const keys = changes?.keys() ?? new Set([...Object.keys(base), ...Object.keys(copy)]);
    const entries = [...keys].map((key) => [key, after(key, own(copy, key))] as const);
    const changed = entries.filter(([key, child]) => child !== own(before, key));
    return changed.length > 0 ? changedMap(before, new Map(changed)) : base;
  }

  #finishNew(value: object): Json {
    if (Array.isArray(value)) return Array.from(value, (item) => this.finish(item) ?? null);
    const isPlain = [Object.prototype, null].includes(Object.getPrototypeOf(value));
    return (isPlain ? mapValues(value as JsonObject, (child) => this.finish(child)) : value) as Json;
  }
}

/** The behaviour of a tool that a module gives as a function. Its changes count only if it returns. */
export function functionTool(run: ToolFunction, readOnly: boolean): Tool["run"] {
  return async (args, state) => {
    const drafts = new Drafts();
    const draft = drafts.of(state) as JsonObject;
    let returned: unknown;
    try {
      returned = await run(copyOf(args), draft);
    } catch (error) {
      // A plain Error is the tool saying no. A TypeError or the like is a bug, and must not pass for a stopped attack.
      throw error instanceof Error && error.name === "Error" ? new ToolRefusal(error.message) : error;
    }
    const result = toJson(returned ?? "Done.");
    const after = frozen(drafts.finish(draft)) as JsonObject;
    if (readOnly && after !== state) throw new Error("It is marked readOnly, but changed the state.");
    return { result, state: after };
  };
}
