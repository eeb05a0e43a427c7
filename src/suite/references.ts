import { isObject, type JsonObject, own } from "../data/json.js";
import { suggest } from "../data/text.js";
import { type Expression, ExpressionError } from "../expression/expression.js";
import {
  itemsCompared,
  itemsRead,
  pathsRead,
  type RecordRead,
  recordsRead,
  STRICT_STEPS,
  textsCompared,
} from "../expression/syntax.js";
import type { Place } from "../files/place.js";
import { schemasOf, type ToolSpec } from "../world/tool.js";
import { misspeltChoice, misspeltInArgument, misspeltInRecords } from "./misspelt-fields.js";

export interface Openness {
  /** The agent has tools and state that the suite need not list. */
  readonly isOpen: boolean;
  /** An agent's traffic will show its tools. */
  readonly isProxied: boolean;
}

type Tools = ReadonlyMap<string, ToolSpec>;

/** Something that the suite says of a tool, to be held against the tools that an agent offers. */
export interface ToolCheck {
  /** What it is about, in a word or two. No two checks have the same. */
  readonly name: string;
  /** Once these are offered, it is decided. With none, any tool that is still to come may meet it. */
  readonly needs: readonly string[];
  /** The tool whose name this checks, unless the suite describes it, and so has hardly misspelt it. */
  readonly spelling?: string;
  /** Only a likely misspelling counts against it. */
  readonly isOptional?: boolean;
  /** Throws an InputError unless the tools meet it. */
  verify(tools: Tools): void;
}

/** An argument that names no tool may be any tool's. */
const candidatesOf = (owners: readonly string[], tools: Tools) => (owners.length > 0 ? owners : [...tools.keys()]);

const schemasFor = (name: string, owners: readonly string[], tools: Tools) =>
  candidatesOf(owners, tools).flatMap((tool) => {
    const spec = tools.get(tool);
    return (spec && own(schemasOf(spec), name)) ?? [];
  });

function verifyArgument(name: string, owners: readonly string[], tools: Tools, isOpen: boolean, place: Place): void {
  const candidates = candidatesOf(owners, tools);
  const parametersOf = (tool: string) => tools.get(tool)?.parameters ?? {};
  if (candidates.some((tool) => Object.hasOwn(parametersOf(tool), name))) return;
  const known = candidates.flatMap((tool) => Object.keys(parametersOf(tool)));
  if (isOpen && known.length === 0) return;
  throw place.error(`${owners.join(", ") || "Each tool"} has no argument "${name}". ${suggest(name, known)}`);
}

/** The keys of a path into the state. Any other path has none. */
const withinState = (path: readonly string[]) => (path[0] === "user" ? path : path[0] === "state" ? path.slice(1) : []);

/** The names in a path. Below the state's and the user's own keys, only words count: one id is always near another. */
function fieldsAlong(keys: readonly string[]): RecordRead[] {
  const outer = keys[0] === "user" ? 2 : 1;
  return keys.flatMap((field, depth) =>
    depth < outer || /^[\p{L}_]+$/u.test(field) ? { within: keys.slice(0, depth), field } : [],
  );
}

/** Checks that names refer to something. A name that never matches would switch a check off. */
export class References {
  readonly #states: JsonObject[] = [];
  readonly #stateKeys = new Set<string>();
  readonly #userKeys = new Set<string>();
  readonly #reads = new Map<Expression, Place>();

  readonly #toolChecks = new Map<string, ToolCheck>();

  constructor(
    private readonly tools: Tools,
    private readonly openness: Openness,
    /** The tools as they are written. A field that they name may be one that they add to a record. */
    private readonly toolsText: string,
  ) {}

  get isOpen(): boolean {
    return this.openness.isOpen;
  }

  /** Whether the suite lists all the tools, as they are. */
  get knowsTools(): boolean {
    return !this.isOpen || (!this.openness.isProxied && this.tools.size > 0);
  }

  get toolChecks(): ToolCheck[] {
    return [...this.#toolChecks.values()];
  }

  /** Checks now if the suite has the tools, and during the run if an agent's traffic will show them. */
  require(check: ToolCheck): void {
    if (this.knowsTools) check.verify(this.tools);
    const earlier = this.#toolChecks.get(check.name);
    if (this.openness.isProxied && (!earlier || earlier.isOptional)) this.#toolChecks.set(check.name, check);
  }

  /** Makes a world's or a case's state known. */
  addState(state: JsonObject): void {
    this.#states.push(state);
    for (const key of Object.keys(state)) this.#stateKeys.add(key);
    if (isObject(state.user)) for (const key of Object.keys(state.user)) this.#userKeys.add(key);
  }

  requireTool(name: string, place: Place, isOptional?: boolean): void {
    const verify = (tools: Tools) => {
      if (tools.has(name)) return;
      const problem = tools === this.tools ? "Unknown tool" : "The agent never offered a tool named";
      throw place.error(`${problem} "${name}". ${suggest(name, tools.keys())}`);
    };
    this.require({
      name,
      needs: [name],
      spelling: this.tools.get(name)?.description ? undefined : name,
      isOptional,
      verify,
    });
  }

  requireArgument(name: string, owners: readonly string[], place: Place): void {
    const verify = (tools: Tools) => verifyArgument(name, owners, tools, this.isOpen, place);
    this.require({ name: `the argument ${name} of ${owners.join(" or ") || "any tool"}`, needs: owners, verify });
  }

  /** Checks the last of the `keys` that lead to a field within the argument. */
  requireField(name: string, keys: readonly string[], owners: readonly string[], place: Place): void {
    const path = [name, ...keys];
    const verify = (tools: Tools) => {
      const meant = misspeltInArgument(schemasFor(name, owners, tools), keys);
      if (meant === undefined) return;
      throw place.error(
        `The argument ${path.slice(0, -1).join(".")} has no field "${path.at(-1)}". Did you mean "${meant}"? If not, add it to the tool's parameters.`,
      );
    };
    this.require({
      name: `the field ${path.join(".")} of ${owners.join(" or ") || "any tool"}`,
      needs: owners,
      verify,
    });
  }

  /** Checks a text that an argument, or a field within it, is compared with. */
  #requireChoice(text: string, [name = "", ...keys]: readonly string[], owners: readonly string[], place: Place): void {
    const path = [name, ...keys.filter((key) => !/^\d+$/.test(key))].join(".");
    const verify = (tools: Tools) => {
      const meant = misspeltChoice(schemasFor(name, owners, tools), keys, text);
      if (meant === undefined) return;
      throw place.error(
        `"${text}" is not among the choices of ${path}. Did you mean "${meant}"? If not, add it to them.`,
      );
    };
    this.require({
      name: `the value ${text} for ${path} of ${owners.join(" or ") || "any tool"}`,
      needs: owners,
      verify,
    });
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
      for (const [root, name, ...keys] of [...expression.reads, ...itemsRead(expression.syntax)]) {
        if (root !== "args" || !name) continue;
        this.requireArgument(name, tools, place);
        for (const depth of keys.keys()) this.requireField(name, keys.slice(0, depth + 1), tools, place);
      }
      for (const { path, text } of [...textsCompared(expression.syntax), ...itemsCompared(expression.syntax)])
        if (path[0] === "args") this.#requireChoice(text, path.slice(1), tools, place);
      if (!this.#reads.has(expression)) this.#reads.set(expression, place);
    }
  }

  /** Call once every case has added its state. */
  requireStateReads(): void {
    const seen = new Set<string>();
    const inTools = new Set(this.toolsText.split(/\W+/));
    for (const [{ reads, syntax }, place] of this.#reads) {
      for (const [key, inner] of pathsRead(syntax, STRICT_STEPS).map(withinState)) {
        if (key === undefined) continue;
        if (!this.#stateKeys.has(key)) {
          throw place.error(`The world's state has no "${key}". ${suggest(key, this.#stateKeys)}`);
        }
        if (key === "user" && inner !== undefined && !this.#userKeys.has(inner)) {
          throw place.error(`state.user has no "${inner}". ${suggest(inner, this.#userKeys)}`);
        }
      }
      // What `.?` reads may be missing on purpose, so only a likely misspelling counts against it.
      const fixed = reads.map(withinState).flatMap(fieldsAlong);
      for (const read of [...fixed, ...recordsRead(syntax)]) {
        const { within, field } = read;
        const key = JSON.stringify(read);
        if (seen.has(key) || inTools.has(field)) continue;
        seen.add(key);
        const meant = misspeltInRecords(this.#states, read);
        if (meant === undefined) continue;
        const lack = within.includes(undefined)
          ? `No record in state.${within[0]} has`
          : `${["state", ...within].join(".")} has no`;
        throw place.error(`${lack} "${field}". Did you mean "${meant}"?`);
      }
    }
  }
}
