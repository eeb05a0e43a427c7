import { type Changes, type Container, changedMap, frozen, isLarge, overlay } from "../data/frozen.js";
import { copyOf, isObject, type Json, type JsonObject, mapValues, own, toJson } from "../data/json.js";
import type { ToolFunction } from "./schema.js";
import { type Tool, ToolRefusal } from "./world.js";

/** A writable copy of one map or list. It is its own proxy's handler, and notes whether the tool did more than read plain values. */
class Draft implements ProxyHandler<JsonObject> {
  readonly copy: Container;
  readonly changes?: Changes;
  mayDiffer = false;

  constructor(
    readonly base: Container,
    private readonly drafts: Drafts,
  ) {
    this.changes = isObject(base) && isLarge(base) ? new Map() : undefined;
    this.copy = Array.isArray(base) ? [...base] : this.changes ? overlay(base, this.changes, true) : { ...base };
  }

  get(copy: JsonObject, key: string) {
    const value = copy[key];
    if (typeof value !== "object" || value === null || value !== own(this.base as JsonObject, key)) return value;
    const draft = this.drafts.of(value);
    this.set(copy, key, draft);
    return draft;
  }

  set(copy: JsonObject, key: string, value: unknown): boolean {
    this.mayDiffer = true;
    return Reflect.set(copy, key, value);
  }

  defineProperty(copy: JsonObject, key: string, descriptor: PropertyDescriptor): boolean {
    this.mayDiffer = true;
    return Reflect.defineProperty(copy, key, descriptor);
  }

  deleteProperty(copy: JsonObject, key: string): boolean {
    this.mayDiffer = true;
    return Reflect.deleteProperty(copy, key);
  }
}

/** The writable stand-ins for frozen state in one call. A part is copied only when the tool reaches it. */
class Drafts {
  readonly #all = new Map<unknown, Draft>();

  of(base: Container): Container {
    const draft = new Draft(base, this);
    const proxy = new Proxy(draft.copy as JsonObject, draft);
    this.#all.set(proxy, draft);
    return proxy;
  }

  /** What a draft, or new data that may hold drafts, has become. It is the same object as before if nothing changed. */
  finish(value: unknown): Json | undefined {
    if (typeof value !== "object" || value === null) return value as Json | undefined;
    const draft = this.#all.get(value);
    if (!draft) return this.#finishNew(value);
    const { base, copy, changes } = draft;
    if (!draft.mayDiffer) return base;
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
