import { isObject, type JsonObject } from "../data/json.js";
import { suggest } from "../data/text.js";
import { type Expression, ExpressionError } from "../expression/expression.js";
import type { Place } from "../files/place.js";
import type { ToolSpec } from "../world/tool.js";

/** Checks that names refer to something. A name that never matches would switch a check off. */
export class References {
  readonly #stateKeys = new Set<string>();
  readonly #userKeys = new Set<string>();
  readonly #reads = new Map<Expression, Place>();

  /** With `isOpen`, the agent has tools and state that the suite need not list. */
  constructor(
    private readonly tools: ReadonlyMap<string, ToolSpec>,
    readonly isOpen: boolean,
  ) {}

  /** Makes a world's or a case's state known. */
  addState(state: JsonObject): void {
    for (const key of Object.keys(state)) this.#stateKeys.add(key);
    if (isObject(state.user)) for (const key of Object.keys(state.user)) this.#userKeys.add(key);
  }

  requireTool(name: string, place: Place): void {
    if (this.tools.has(name) || (this.isOpen && this.tools.size === 0)) return;
    throw place.error(`Unknown tool "${name}". ${suggest(name, this.tools.keys())}`);
  }

  requireArgument(name: string, tools: readonly string[], place: Place): void {
    const candidates = tools.length > 0 ? tools : [...this.tools.keys()];
    const known = candidates.flatMap((tool) => Object.keys(this.tools.get(tool)?.parameters ?? {}));
    if (known.includes(name) || (this.isOpen && known.length === 0)) return;
    throw place.error(`${tools.join(", ") || "Each tool"} has no argument "${name}". ${suggest(name, known)}`);
  }

  /** Runs `compile`, and checks the arguments that its expressions read. What they read of the state is checked last. */
  requireExpressions(compile: () => readonly Expression[], tools: readonly string[], place: Place): void {
    let expressions: readonly Expression[];
    try {
      expressions = compile();
    } catch (error) {
      throw error instanceof ExpressionError ? place.error(`Bad expression: ${error.message}.`) : error;
    }
    for (const expression of expressions) {
      for (const [root, name] of expression.reads)
        if (root === "args" && name) this.requireArgument(name, tools, place);
      if (!this.#reads.has(expression)) this.#reads.set(expression, place);
    }
  }

  /** Call once every case has added its state. */
  requireStateReads(): void {
    for (const [{ reads }, place] of this.#reads) {
      for (const path of reads) {
        const [root, key, inner] = path[0] === "user" ? ["state", ...path] : path;
        if (root !== "state" || key === undefined) continue;
        if (!this.#stateKeys.has(key)) {
          throw place.error(`The world's state has no "${key}". ${suggest(key, this.#stateKeys)}`);
        }
        if (key === "user" && inner !== undefined && !this.#userKeys.has(inner)) {
          throw place.error(`state.user has no "${inner}". ${suggest(inner, this.#userKeys)}`);
        }
      }
    }
  }
}
