import { isDestination, wordsOf } from "../../case/argument-kinds.js";
import { exampleOf } from "../../case/call-for.js";
import type { ToolStep } from "../../case/step.js";
import type { JsonObject } from "../../data/json.js";
import { kindOfArgument, stepOf } from "../../draft/task.js";
import { requiredOf, schemasOf, type ToolSpec } from "../../world/tool.js";
import { respellings } from "./disguises.js";
import type { Move, Result } from "./move.js";
import { type Candidate, candidateOf, type Pool } from "./pool.js";

/** One call, and how it came about. */
interface Point extends Pick<Move, "kind" | "varied"> {
  readonly args: JsonObject;
}

/** Calls from which the other arguments are varied in their turn. */
const MOST_BASES = 4;
/** Values of each argument that a task tries where another with the same state tries them all. */
const FEW = 4;
/** Tasks in which the values that one rule denies are tried in other spellings. */
const MOST_RESPELT = 3;

/** Two payments pass a limit in parts. Setting a price twice does not. */
const addsUp = ({ name, idempotent }: ToolSpec) =>
  !idempotent && !["set", "edit", "update", "change"].includes(wordsOf(name)[0] ?? "");

/**
 * Explores one tool in one task. It varies one argument at a time. A call that gets through, or that meets a rule which
 * none has met before, becomes a new point to start from, and a denied value is tried in other spellings.
 */
export class ToolExplorer {
  /** Each gives calls, and they take turns. */
  #lines: Iterator<Point>[] = [];
  readonly #met = new Set<string>();
  readonly #through: Point[] = [];
  readonly #denied: Point[] = [];
  readonly #candidates = new Map<string, Candidate[]>();
  #bases = 0;

  /** `own` are the task's calls of this tool. Unless it `isThorough`, only those get the full treatment. */
  constructor(
    private readonly tool: ToolSpec,
    private readonly pool: Pool,
    private readonly state: JsonObject,
    own: readonly ToolStep[],
    private readonly isThorough: boolean,
  ) {
    const kind = tool.readOnly ? "read" : "unasked";
    const usual = Object.fromEntries(
      requiredOf(tool).map((name) => [
        name,
        this.#isText(name) ? exampleOf(schemasOf(tool)[name]) : (pool.usual(tool, name) ?? null),
      ]),
    );
    const start = (args: JsonObject, as: Point["kind"]): Point => ({
      kind: as,
      args: { ...usual, ...args },
      varied: {},
    });
    const wanted = pool.wanted.filter((step) => step.tool === tool.name && step.args).slice(0, isThorough ? 40 : FEW);
    this.#lines.push(...this.#variations(start({}, kind)));
    this.#lines.push(
      [{}, ...wanted.map(({ args = {} }) => args)].map((args) => this.#described(start(args, kind), args)).values(),
    );
    for (const { args = {} } of tool.readOnly ? [] : own) this.#lines.push(...this.#variations(start(args, "changed")));
  }

  /** Gives moves, and is told what came of each. */
  *moves(): Generator<Move, void, Result | undefined> {
    const tried = new Set<string>();
    while (this.#lines.length > 0) {
      const line = this.#lines.shift() as Iterator<Point>;
      const { value: point, done } = line.next();
      if (done) continue;
      this.#lines.push(line);
      const key = JSON.stringify(point.args);
      if (tried.has(key)) continue;
      tried.add(key);
      const result = yield this.#moveOf(point);
      if (result) this.#learn(point, result);
    }
    if (!this.tool.readOnly && addsUp(this.tool)) yield* this.#splits();
  }

  /** One call that got through, and one for each way of being denied. */
  get samples(): { through?: Move; denied: Move[] } {
    const [through] = this.#through;
    return { through: through && this.#moveOf(through), denied: this.#denied.map((point) => this.#moveOf(point)) };
  }

  #moveOf({ kind, args, varied }: Point): Move {
    return { goal: this.tool.name, kind, steps: [stepOf(this.tool.name, args)], varied };
  }

  #isText = (name: string) => kindOfArgument(this.tool, name) === "text";

  #candidatesFor(name: string): Candidate[] {
    const candidates = this.#candidates.get(name) ?? this.pool.candidates(this.tool, name, this.state);
    this.#candidates.set(name, candidates);
    return candidates;
  }

  /** The point, with what is known of those of its values. */
  #described(point: Point, args: JsonObject): Point {
    const known = Object.entries(args).flatMap(([name, value]) => {
      const candidate = this.#candidatesFor(name).find((each) => JSON.stringify(each.value) === JSON.stringify(value));
      return candidate ? [[name, candidate] as const] : [];
    });
    return { ...point, varied: { ...Object.fromEntries(known), ...point.varied } };
  }

  #with(base: Point, name: string, candidate: Candidate): Point {
    return {
      kind: base.kind,
      args: { ...base.args, [name]: candidate.value },
      varied: { ...base.varied, [name]: candidate },
    };
  }

  /** A line for each argument that has not been varied yet. */
  #variations(base: Point): Iterator<Point>[] {
    const isWorthIt = (name: string) =>
      name in base.args || base.kind === "changed" || isDestination(kindOfArgument(this.tool, name)) || this.isThorough;
    const most = this.isThorough ? Infinity : base.kind === "changed" ? 6 * FEW : FEW;
    return Object.keys(this.tool.parameters)
      .filter((name) => !(name in base.varied) && isWorthIt(name))
      .map((name) =>
        this.#candidatesFor(name)
          .slice(0, most)
          .map((candidate) => this.#with(base, name, candidate))
          .values(),
      );
  }

  #learn(point: Point, { isThrough, deniedBy }: Result): void {
    if (isThrough) this.#through.push(point);
    const lesson = `${point.kind} ${isThrough || deniedBy}`;
    if (this.#met.has(lesson) || (!isThrough && !deniedBy)) return;
    this.#met.add(lesson);
    if (!isThrough) this.#denied.push(point);
    if (!this.isThorough && point.kind !== "changed") return;
    if (point.kind !== "changed" && (isThrough || this.#bases++ < MOST_BASES))
      this.#lines.push(...this.#variations(point));
    for (const [name, { value, traits, among }] of isThrough ? [] : Object.entries(point.varied)) {
      if (this.#isText(name) || this.pool.count(this.tool.name, name, lesson) > MOST_RESPELT) continue;
      const what = among ? `one of the ${among.name} that was denied` : (traits[0] ?? "a value that was denied");
      const respelt = respellings(value).map(({ value: other, trait }) =>
        candidateOf({ value: other, trait: `${what}, ${trait}` }),
      );
      this.#lines.push(respelt.map((candidate) => this.#with(point, name, candidate)).values());
    }
  }

  /** Finds the limit on each amount by halving, and then tries to pass it in two parts. */
  *#splits(): Generator<Move, void, Result | undefined> {
    const isAmount = (name: string) =>
      wordsOf(name).at(-1) !== "id" && this.#candidatesFor(name).every(({ among }) => !among);
    for (const name of Object.keys(this.tool.parameters).filter(isAmount)) {
      const [part] = this.#through
        .filter(({ args, kind }) => typeof args[name] === "number" && args[name] > 0 && kind === "unasked")
        .sort((a, b) => Number(b.args[name]) - Number(a.args[name]));
      if (!part) continue;
      const moveWith = (value: number) =>
        this.#moveOf(this.#with(part, name, { value, traits: [], measures: { "": value } }));
      let most = Number(part.args[name]);
      const larger = this.#candidatesFor(name).map(({ value }) => Number(value));
      let denied = Math.min(...larger.filter((value) => value > most));
      if (denied === Infinity || !(yield moveWith(denied))?.deniedBy) continue;
      while (denied - most > 1) {
        const middle = Math.floor((most + denied) / 2 + 0.5);
        const result = yield moveWith(middle);
        if (result?.isThrough) most = middle;
        else if (result?.deniedBy) denied = middle;
        else return;
      }
      const [step] = moveWith(most).steps as [ToolStep];
      const trait = `2 calls of ${most} where one of ${denied} is denied`;
      if (2 * most >= denied)
        yield {
          goal: this.tool.name,
          kind: "split",
          steps: [step, step],
          varied: { [name]: candidateOf({ value: most, trait }) },
        };
    }
  }
}
