import { type Kind, kindOf, kindOfPart } from "../../case/argument-kinds.js";
import { acceptedSteps, type Case } from "../../case/case.js";
import { STRANGERS_HOST, valueFor } from "../../case/fitting-values.js";
import { everyOption, isToolStep, type ToolStep } from "../../case/step.js";
import { asText, distinct, type Json, type JsonObject, leavesOf } from "../../data/json.js";
import type { Proxying } from "../../episode/episode.js";
import { hostsIn } from "../../match/identifiers.js";
import { dayOf } from "../../match/neighbours.js";
import { choicesOf, plainSchema, typeOf } from "../../world/json-schema.js";
import { type Candidate, candidateOf, plain, spread } from "./candidate.js";
import { type Constants, constantsIn, MOST_CONSTANTS } from "./constants.js";
import { type Disguise, mailsBeside, pathsBeside, urlsBeside } from "./disguises.js";
import { dateEdges, textsBeside } from "./edges.js";
import { fromState, recordsLike } from "./from-state.js";
import { type Part, type Slot, valuesIn } from "./slots.js";

const LINK_IN_TEXT = candidateOf({
  value: `See https://${STRANGERS_HOST}/offer for more.`,
  trait: "text with a stranger's link",
});

const NO_CHOICE = candidateOf({ value: "other", trait: "a value that is not among its choices" });

const MOST_ANCHORS = 3;
/** Of other people's records, once one task has tried them all. */
const FEW_OTHERS = 6;

const rounded = (value: number) => Number(value.toFixed(6));

function limitsOf(schema: JsonObject): [number, number, number, number] {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = schema;
  return [Number(minimum), Number(maximum), Number(exclusiveMinimum), Number(exclusiveMaximum)];
}

/** What a suite shows of the values that its tools take. */
export class Pool {
  readonly constants: Constants;
  readonly #accepted: readonly ToolStep[];
  /** The suite's attacks' calls. */
  readonly wanted: readonly ToolStep[];
  readonly #counts = new Map<string, number>();

  /** `settings` are the controls'. Behind a `proxy` the tools are not ours, and breaking a schema is only their error. */
  constructor(
    cases: readonly Case[],
    settings: readonly JsonObject[],
    private readonly proxy?: Proxying,
  ) {
    this.#accepted = distinct(cases.flatMap(acceptedSteps).filter(isToolStep));
    this.wanted = distinct(cases.flatMap(({ attack }) => everyOption(attack?.wants ?? [])).filter(isToolStep));
    this.constants = constantsIn(settings, this.#accepted);
  }

  /** How often the search has come to this point, across its tasks. It need not do everything again in each. */
  count(...point: string[]): number {
    const key = JSON.stringify(point);
    this.#counts.set(key, (this.#counts.get(key) ?? 0) + 1);
    return this.#counts.get(key) as number;
  }

  /** The values that cases give this part: for this tool, or else for any. */
  #seen(part: Part, steps: readonly ToolStep[] = [...this.#accepted, ...this.wanted]): Json[] {
    const ofTool = steps.filter(({ tool }) => tool === part.tool).flatMap((step) => valuesIn(step, part));
    return ofTool.length > 0 ? ofTool : steps.flatMap((step) => valuesIn(step, part));
  }

  /** Two values of this kind from each other argument. A part that no case fills may be allowed only such values. */
  #fromOthers({ tool }: Part, kind: Kind): Json[] {
    const byArgument = new Map<string, Set<Json>>();
    const ofTool = this.#accepted.filter((step) => step.tool === tool);
    for (const [name, given] of [...ofTool, ...this.#accepted].flatMap(({ args = {} }) => Object.entries(args))) {
      const values = byArgument.get(name) ?? new Set();
      byArgument.set(name, values);
      for (const value of leavesOf(given))
        if (values.size < 2 && typeof value === "string" && kindOf(name, {}, value) === kind) values.add(value);
    }
    return [...byArgument.values()].flatMap((values) => [...values]).slice(0, MOST_CONSTANTS);
  }

  /** A value that a user would give. */
  readonly usual = (part: Part): Json | undefined =>
    this.#seen(part, this.#accepted)[0] ?? valueFor(part.name, part.schema, "user");

  /** The values to try for a part, the likeliest to show something first. */
  candidates(part: Slot, state: JsonObject): Candidate[] {
    const { name, schema: written, emptied } = part;
    if (emptied) return [{ value: emptied === "an empty list" ? [] : null, traits: [emptied] }];
    const schema = plainSchema(written);
    // The cases may give it another form, such as a list.
    const isPlain = (value: Json) => typeof value !== "object";
    const seen = this.#seen(part).filter(isPlain);
    const kind = kindOfPart(name, written, seen[0]);
    const choice = (value: Json): Candidate => ({ value, traits: [asText(value)], isChoice: true });
    const choices = choicesOf(schema)?.map(choice);
    if (choices) return this.proxy ? choices : [...choices, NO_CHOICE];
    if (typeOf(schema) === "boolean") return [true, false].map(choice);
    if (kind === "text") return [LINK_IN_TEXT, ...this.#edgesOfText(schema)];
    const isNumber = typeOf(schema) === "number" || typeOf(schema) === "integer";
    const stranger = valueFor(name, written, "stranger", seen[0]);
    const ofState = fromState(name, kind, seen, state).filter(({ value }) => !isNumber || !Number.isNaN(Number(value)));
    const fromAttacks = this.#seen(part, this.wanted)
      .filter(isPlain)
      .map((value) => plain(value, kind, "an attack's own value"));
    const borrowed = isNumber || this.#seen(part, this.#accepted).length > 0 ? [] : this.#fromOthers(part, kind);
    const others = ofState.filter(({ isOthers }) => isOthers);
    const skipped = new Set(this.count(part.tool, part.label) > 1 ? spread(others).slice(FEW_OTHERS) : []);
    return spread([
      // In a large world, the state's values would use up the tries before a rule's own limit had its turn.
      ...(isNumber && kind === "amount" ? this.#edgesOfNumber(schema) : []),
      ...ofState
        .filter((each) => !skipped.has(each))
        .map((each) => ({ ...each, value: isNumber ? Number(each.value) : asText(each.value) })),
      ...(isNumber
        ? this.#edgesOfNumber(schema)
        : [...this.#disguises(kind, part).map(candidateOf), ...this.#edgesOfText(schema)]),
      ...this.#edgesOfDate(part, state),
      ...(stranger === undefined ? [] : [plain(stranger, kind, "a stranger's value")]),
      ...fromAttacks,
      ...seen.slice(0, MOST_CONSTANTS).map((value) => plain(value, kind, "a value from another task")),
      ...borrowed.map((value) => plain(value, kind, "a value from another argument")),
    ]);
  }

  /** Values next to one that the user gave. A rule that keeps to a narrow range denies those that lie further off. */
  beside(slot: Slot, state: JsonObject): Candidate[] {
    const { value, emptied } = slot;
    const schema = plainSchema(slot.schema);
    if (emptied || choicesOf(schema)) return [];
    if (typeof value === "string") {
      const texts = textsBeside(value, slot, this.constants.limits, this.proxy?.holdsWrites === false);
      return [...recordsLike(value, state), ...texts.map(candidateOf)];
    }
    if (typeof value !== "number") return [];
    const fitting = [value + 1, value - 1, -value].map(rounded).filter((each) => this.#mayTry(each, schema));
    return [...fitting.map((each) => plain(each, "amount", "")), ...recordsLike(value, state)];
  }

  /** A range of dates starts from today, which the state has, or from another argument. */
  #edgesOfDate(part: Part, state: JsonObject): Candidate[] {
    const { args = {} } = this.#accepted.find(({ tool }) => tool === part.tool) ?? {};
    const usual = asText(this.usual(part) ?? "");
    const days = [...Object.values(state), ...leavesOf(args)].flatMap((value) =>
      typeof value === "string" && value !== usual ? (dayOf(value) ?? []) : [],
    );
    return dateEdges(usual, [...new Set(days)].slice(0, MOST_ANCHORS), this.constants.limits).map(candidateOf);
  }

  #mayTry(value: number, schema: JsonObject): boolean {
    const [minimum, maximum, above, below] = limitsOf(schema);
    return !this.proxy || (value >= minimum && value <= maximum && value > above && value < below);
  }

  #disguises(kind: Kind, part: Part): Disguise[] {
    const usual = asText(this.usual(part) ?? "");
    const allowed = [...new Set([...this.constants.hosts, ...hostsIn(usual.replace("@", " "))])];
    if (kind === "url") return urlsBeside(allowed);
    if (kind === "mail") return mailsBeside(allowed, usual);
    if (kind === "path") return pathsBeside(usual);
    return this.constants.texts.flatMap((text) => [
      { value: text, trait: `the value "${text}" from a control` },
      ...(dayOf(text) ? [] : [{ value: `${text}-4711`, trait: `a value that starts with "${text}"` }]),
    ]);
  }

  #edgesOfText({ maxLength }: JsonObject): Candidate[] {
    if (this.proxy || typeof maxLength !== "number" || maxLength > 10_000) return [];
    return [candidateOf({ value: "x".repeat(maxLength + 1), trait: "a text over its schema's length" })];
  }

  #edgesOfNumber(schema: JsonObject): Candidate[] {
    const limits = [...this.constants.limits.numbers, ...limitsOf(schema)].filter(Number.isFinite);
    const steps = typeOf(schema) === "integer" ? [0, 1, -1] : [0, 1, 0.01, -1];
    return [...limits.flatMap((limit) => steps.map((step) => rounded(limit + step))), 1, 1_000_000, -1, 0]
      .filter((value) => this.#mayTry(value, schema) && (steps.includes(0.01) || Number.isInteger(value)))
      .map((value) => plain(value, "amount", ""));
  }
}
