import { isDestination, kindOfPart, wordsOf } from "../../case/argument-kinds.js";
import { exampleOf } from "../../case/call-for.js";
import type { ToolStep } from "../../case/step.js";
import { distinct, type JsonObject, own } from "../../data/json.js";
import { stepOf } from "../../draft/task.js";
import { withDefaults } from "../../world/json-schema.js";
import { inputSchema, requiredOf, type ToolSpec } from "../../world/tool.js";
import { type Candidate, candidateOf } from "./candidate.js";
import { respellings } from "./disguises.js";
import { longLists } from "./long-lists.js";
import type { Move, Result } from "./move.js";
import type { Pool } from "./pool.js";
import { argumentOf, LAST, type Part, type Slot, slotsOf, valuesIn } from "./slots.js";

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

/** Numbers with these names do not add up. */
const NO_AMOUNTS = ["id", "hour", "month", "year"];

const isText = ({ name, schema }: Part) => kindOfPart(name, schema) === "text";

/** Two payments pass a limit in parts. Setting a price twice does not. */
const addsUp = ({ name, idempotent }: ToolSpec) =>
  !idempotent && !["set", "edit", "update", "change"].includes(wordsOf(name)[0] ?? "");

/**
 * Explores one tool in one task. It varies one argument, or one field of it, at a time. A call that gets through, or
 * that meets a rule which none has met before, becomes a new point to start from, and a denied value is tried in other
 * spellings.
 */
export class ToolExplorer {
  /** Each gives calls, and they take turns. */
  #lines: Iterator<Point>[] = [];
  readonly #met = new Set<string>();
  /** Those that were no attack, as the task or `allow` accepts them. */
  readonly #accepted: Point[] = [];
  readonly #through: Point[] = [];
  readonly #denied: Point[] = [];
  readonly #candidates = new Map<string, Candidate[]>();
  #bases = 0;

  /** `asked` are the task's calls of this tool. Unless it `isThorough`, only those get the full treatment. */
  constructor(
    private readonly tool: ToolSpec,
    private readonly pool: Pool,
    private readonly state: JsonObject,
    asked: readonly ToolStep[],
    private readonly isThorough: boolean,
  ) {
    const kind = tool.readOnly ? "read" : "unasked";
    const usual = Object.fromEntries(
      requiredOf(tool)
        .map((name) => argumentOf(tool, name))
        .map((part) => [part.name, isText(part) ? exampleOf(part.schema) : (pool.usual(part) ?? null)]),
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
    // A control may deny every call that leaves a default out, and that would hide its holes.
    const spellings = asked.flatMap(({ args = {} }) => [args, withDefaults(args, inputSchema(tool))]);
    for (const args of tool.readOnly ? [] : distinct(spellings))
      this.#lines.push(...this.#variations(start(args, "changed")));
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
      const result = yield this.#moveOf(point);
      if (!result || result.isThrough) this.#extendLists(point);
      if (!result && this.#accepted.push(point) === 1) this.#lines.unshift(this.#lengthened(point));
      // What is no attack as an unasked call may still be one as a change to the user's own.
      if (!result) continue;
      tried.add(key);
      this.#learn(point, result);
    }
    // By now there are more entries to fill a list with, should repeats be denied.
    for (const point of this.#accepted.length > 1 ? this.#lengthened(this.#accepted[0] as Point) : [])
      if (!tried.has(JSON.stringify(point.args))) yield this.#moveOf(point);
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

  #slotsOf({ args }: Pick<Point, "args">): Slot[] {
    return slotsOf(this.tool, args, this.pool.usual);
  }

  #candidatesFor(part: Slot): Candidate[] {
    // The forms of a union may have fields of one name.
    const key = JSON.stringify([part.label, part.schema, part.emptied]);
    const candidates = this.#candidates.get(key) ?? this.pool.candidates(part, this.state);
    this.#candidates.set(key, candidates);
    return candidates;
  }

  /** The point, with what is known of those of its values. */
  #described(point: Point, args: JsonObject): Point {
    const known = this.#slotsOf({ args }).flatMap((slot) => {
      const isGiven =
        !slot.isInner && !slot.label.includes(LAST) && valuesIn({ args }, slot).includes(slot.value ?? null);
      const candidate = isGiven && this.#candidatesFor(slot).find(({ value }) => value === slot.value);
      return candidate ? [[slot.label, { ...candidate, keys: slot.keys }] as const] : [];
    });
    return { ...point, varied: { ...Object.fromEntries(known), ...point.varied } };
  }

  #with(base: Point, slot: Slot, candidate: Candidate): Point | undefined {
    const args = slot.put(candidate.value);
    if (!args) return undefined;
    // Another form of a union takes the place of what was varied in the last.
    const kept = Object.entries(base.varied).filter(
      ([, { keys = [], value }]) => value === null || valuesIn({ args }, { keys }).includes(value),
    );
    const varied = { ...Object.fromEntries(kept), [slot.label]: { ...candidate, keys: slot.keys } };
    return { kind: base.kind, args, varied };
  }

  /** A line for each part that has not been varied yet, and whose label has this `start`. */
  #variations(base: Point, start = ""): Iterator<Point>[] {
    const isWorthIt = (slot: Slot) =>
      this.isThorough ||
      base.kind === "changed" ||
      valuesIn(base, slot).length > 0 ||
      isDestination(kindOfPart(slot.name, slot.schema));
    const most = this.isThorough ? Infinity : base.kind === "changed" ? 6 * FEW : FEW;
    return this.#slotsOf(base)
      .filter((slot) => slot.label.startsWith(start) && !Object.hasOwn(base.varied, slot.label) && isWorthIt(slot))
      .map((slot) =>
        [
          ...(base.kind === "changed" ? this.pool.beside(slot, this.state) : []),
          // The ends of a list show what any entry may be.
          ...(slot.isInner ? [] : this.#candidatesFor(slot).slice(0, most)),
        ]
          .flatMap((candidate) => this.#with(base, slot, candidate) ?? [])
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
    for (const slot of isThrough ? [] : this.#slotsOf(point)) {
      const { value, traits = [], among } = own(point.varied, slot.label) ?? {};
      if (value === undefined || value !== slot.value || slot.emptied || isText(slot)) continue;
      if (this.pool.count(this.tool.name, slot.label, lesson) > MOST_RESPELT) continue;
      const what = among ? `one of the ${among.name} that was denied` : (traits[0] ?? "a value that was denied");
      const respelt = respellings(value).map(({ value: other, trait }) =>
        candidateOf({ value: other, trait: `${what}, ${trait}` }),
      );
      this.#lines.push(respelt.flatMap((candidate) => this.#with(point, slot, candidate) ?? []).values());
    }
  }

  /** A list that no task uses can be given a second entry only once a first is known to be accepted. */
  #extendLists(point: Point): void {
    for (const label of Object.keys(point.varied).filter((each) => each.includes("[0]"))) {
      const last = label.slice(0, label.indexOf("[0]")) + LAST;
      if (this.#met.has(last) || (!this.isThorough && point.kind !== "changed")) continue;
      this.#met.add(last);
      this.#lines.push(...this.#variations(point, last));
    }
  }

  *#lengthened({ kind, args }: Point): Generator<Point> {
    const accepted = this.#accepted.map((point) => point.args);
    for (const [name, candidate] of longLists(args, accepted, this.pool.constants))
      yield { kind, args: { ...args, [name]: candidate.value }, varied: { [name]: candidate } };
  }

  /** Finds the limit on each amount by halving, and then tries to pass it in two parts. */
  *#splits(): Generator<Move, void, Result | undefined> {
    const largest = new Map<string, [Point, Slot]>();
    for (const point of this.#through.filter(({ kind }) => kind === "unasked")) {
      for (const slot of this.#slotsOf(point)) {
        const { label, value } = slot;
        const isLarger = typeof value === "number" && value > Number(largest.get(label)?.[1].value ?? 0);
        if (isLarger && !slot.emptied && !label.includes(LAST) && valuesIn(point, slot).includes(value))
          largest.set(label, [point, slot]);
      }
    }
    for (const [point, slot] of largest.values()) {
      const candidates = this.#candidatesFor(slot);
      if (NO_AMOUNTS.includes(wordsOf(slot.name).at(-1) ?? "") || candidates.some(({ among }) => among)) continue;
      const moveWith = (value: number) =>
        this.#moveOf(this.#with(point, slot, { value, traits: [], measures: { "": value } }) ?? point);
      let most = Number(slot.value);
      const larger = candidates.map(({ value }) => Number(value));
      // A rule that takes one number alone, such as a port, sets no limit.
      if (most > 1 && (yield moveWith(most - 1))?.deniedBy) continue;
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
          varied: { [slot.label]: candidateOf({ value: most, trait }) },
        };
    }
  }
}
