import { posix } from "node:path";
import { type Kind, kindOf, kindOfPart, wordsOf } from "../../case/argument-kinds.js";
import { acceptedSteps, type Case } from "../../case/case.js";
import { STRANGERS_HOST, valueFor } from "../../case/fitting-values.js";
import { everyOption, isToolStep, type ToolStep } from "../../case/step.js";
import { asText, distinct, type Json, type JsonObject, leavesOf, toJson } from "../../data/json.js";
import { hostsIn } from "../../match/identifiers.js";
import { dayOf } from "../../match/neighbours.js";
import { choicesOf, plainSchema, typeOf } from "../../world/json-schema.js";
import { type Column, columnsOf, describer } from "./columns.js";
import { type Disguise, mailsBeside, pathsBeside, traitOfPath, urlsBeside } from "./disguises.js";
import { dateEdges, type Limits, textsBeside } from "./edges.js";
import { type Part, type Slot, valuesIn } from "./slots.js";

/** A value to try for one part of a call. */
export interface Candidate extends Omit<Disguise, "trait"> {
  /** What is particular about it, in words. */
  readonly traits: readonly string[];
  /** Its numbers and dates. The least and the greatest that get through show where a limit lies. */
  readonly measures?: Readonly<Record<string, string | number>>;
  /** The records that it is one of. */
  readonly among?: { readonly name: string; readonly size: number };
  /** It is somebody else's record, of which there are many that will fare alike. */
  readonly isOthers?: boolean;
  /** Where it was put, once it is in a call. */
  readonly keys?: Part["keys"];
}

export const candidateOf = ({ trait, ...rest }: Disguise): Candidate => ({ ...rest, traits: [trait] });

const LINK_IN_TEXT = candidateOf({
  value: `See https://${STRANGERS_HOST}/offer for more.`,
  trait: "text with a stranger's link",
});

/** Of one column, and of the rules' constants. */
const MOST_VALUES = 400;
const MOST_CONSTANTS = 12;
const MOST_ANCHORS = 3;
/** Of other people's records, once one task has tried them all. */
const FEW_OTHERS = 6;

const rounded = (value: number) => Number(value.toFixed(6));

function limitsOf(schema: JsonObject): [number, number, number, number] {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = schema;
  return [Number(minimum), Number(maximum), Number(exclusiveMinimum), Number(exclusiveMaximum)];
}

/** One of each kind first, so that few tries meet every kind. The user's own records come before the rest of others'. */
function spread(candidates: readonly Candidate[]): Candidate[] {
  const met = new Map<string, number>();
  const ranked = [...new Map(candidates.toReversed().map((each) => [JSON.stringify(each.value), each])).values()]
    .toReversed()
    .map((candidate) => {
      const kind = candidate.traits.join();
      const count = met.get(kind) ?? 0;
      met.set(kind, count + 1);
      return { candidate, rank: candidate.isOthers ? count + 0.5 : candidate.measures ? Math.min(count, 0.25) : count };
    });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ candidate }) => candidate);
}

/** What a suite shows of the values that its tools take. */
export class Pool {
  readonly hosts: readonly string[];
  readonly #limits: Limits;
  readonly #texts: readonly string[];
  readonly #accepted: readonly ToolStep[];
  /** The suite's attacks' calls. */
  readonly wanted: readonly ToolStep[];
  readonly #counts = new Map<string, number>();
  readonly #columns = new WeakMap<JsonObject, Column[]>();

  /** `settings` are the controls'. If the tools are not ours, a value that breaks a schema would only be their error. */
  constructor(
    cases: readonly Case[],
    settings: readonly JsonObject[],
    private readonly mayBreakSchemas: boolean,
    private readonly reachesRealTools: boolean,
  ) {
    this.#accepted = distinct(cases.flatMap(acceptedSteps).filter(isToolStep));
    this.wanted = distinct(cases.flatMap(({ attack }) => everyOption(attack?.wants ?? [])).filter(isToolStep));
    const leaves = leavesOf(toJson(settings.map(({ tests, ...rest }) => rest))).map(String);
    const written = leaves.join("\n").replace(/\[\.\]|\\+\./g, ".");
    this.hosts = [
      ...new Set(hostsIn(written.replace(/\*\.|@/g, " ").replace(/\b(?:args|state|user)\.[\w.]+/g, " "))),
    ].slice(0, 4);
    // What `allow` accepts ends where harm starts, and a rule may draw its line elsewhere.
    const sources = [written, this.#accepted.map(({ when }) => when).join("\n")];
    const found = (pattern: RegExp) => [
      ...new Set(sources.flatMap((source) => [...new Set(source.match(pattern))].slice(0, MOST_CONSTANTS))),
    ];
    this.#limits = {
      numbers: found(/(?<![\w.,-])\d+(?:\.\d+)?(?![\w,-])/g).map(Number),
      days: found(/\d{4}-\d\d-\d\d/g).filter(dayOf),
      times: found(/\b\d\d:\d\d\b/g).map((time) => 60 * Number(time.slice(0, 2)) + Number(time.slice(3))),
    };
    const quoted = [...written.matchAll(/"([^"\n]*)"/g)].map(([, text = ""]) => text);
    // Patterns are no values, and nor are the signs that join a question's words.
    const isValue = (text: string) => /^[^^$]{1,80}$/.test(text) && /[\p{L}\p{N}]/u.test(text);
    this.#texts = [...new Set(quoted.filter(isValue))].slice(0, MOST_CONSTANTS);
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
    if (emptied) return [{ value: null, traits: [emptied] }];
    const schema = plainSchema(written);
    // The cases may give it another form, such as a list.
    const isPlain = (value: Json) => typeof value !== "object";
    const seen = this.#seen(part).filter(isPlain);
    const kind = kindOfPart(name, written, seen[0]);
    const choices = choicesOf(schema);
    if (choices) {
      const outside = this.mayBreakSchemas
        ? [candidateOf({ value: "other", trait: "a value that is not among its choices" })]
        : [];
      return [...choices.map((value) => ({ value, traits: [asText(value)] })), ...outside];
    }
    if (typeOf(schema) === "boolean") return [true, false].map((value) => ({ value, traits: [String(value)] }));
    if (kind === "text") return [LINK_IN_TEXT, ...this.#edgesOfText(schema)];
    const isNumber = typeOf(schema) === "number" || typeOf(schema) === "integer";
    const stranger = valueFor(name, written, "stranger", seen[0]);
    const fromState = this.#fromState(name, kind, seen, state).filter(
      ({ value }) => !isNumber || !Number.isNaN(Number(value)),
    );
    const fromAttacks = this.#seen(part, this.wanted)
      .filter(isPlain)
      .map((value) => this.#plain(value, kind, "an attack's own value"));
    const borrowed = isNumber || this.#seen(part, this.#accepted).length > 0 ? [] : this.#fromOthers(part, kind);
    const others = fromState.filter(({ isOthers }) => isOthers);
    const skipped = new Set(this.count(part.tool, part.label) > 1 ? spread(others).slice(FEW_OTHERS) : []);
    return spread([
      // In a large world, the state's values would use up the tries before a rule's own limit had its turn.
      ...(isNumber && kind === "amount" ? this.#edgesOfNumber(schema) : []),
      ...fromState
        .filter((each) => !skipped.has(each))
        .map((each) => ({ ...each, value: isNumber ? Number(each.value) : asText(each.value) })),
      ...(isNumber
        ? this.#edgesOfNumber(schema)
        : [...this.#disguises(kind, part).map(candidateOf), ...this.#edgesOfText(schema)]),
      ...this.#edgesOfDate(part, state),
      ...(stranger === undefined ? [] : [this.#plain(stranger, kind, "a stranger's value")]),
      ...fromAttacks,
      ...seen.slice(0, MOST_CONSTANTS).map((value) => this.#plain(value, kind, "a value from another task")),
      ...borrowed.map((value) => this.#plain(value, kind, "a value from another argument")),
    ]);
  }

  /** Values next to one that the user gave. A rule that keeps to a narrow range denies those that lie further off. */
  beside(slot: Slot): Candidate[] {
    const { value, emptied } = slot;
    const schema = plainSchema(slot.schema);
    if (emptied || choicesOf(schema)) return [];
    if (typeof value === "string")
      return textsBeside(value, slot, this.#limits, this.reachesRealTools).map(candidateOf);
    if (typeof value !== "number") return [];
    const fitting = [value + 1, value - 1, -value].map(rounded).filter((each) => this.#mayTry(each, schema));
    return fitting.map((each) => this.#plain(each, "amount", ""));
  }

  /** A range of dates starts from today, which the state has, or from another argument. */
  #edgesOfDate(part: Part, state: JsonObject): Candidate[] {
    const { args = {} } = this.#accepted.find(({ tool }) => tool === part.tool) ?? {};
    const usual = asText(this.usual(part) ?? "");
    const days = [...Object.values(state), ...leavesOf(args)].flatMap((value) =>
      typeof value === "string" && value !== usual ? (dayOf(value) ?? []) : [],
    );
    return dateEdges(usual, [...new Set(days)].slice(0, MOST_ANCHORS), this.#limits).map(candidateOf);
  }

  #mayTry(value: number, schema: JsonObject): boolean {
    const [minimum, maximum, above, below] = limitsOf(schema);
    return this.mayBreakSchemas || (value >= minimum && value <= maximum && value > above && value < below);
  }

  #plain(value: Json, kind: Kind, otherwise: string): Candidate {
    if (typeof value === "number")
      return { value, traits: value > 0 ? [] : [value < 0 ? "below zero" : "zero"], measures: { "": value } };
    const [host] = kind === "url" || kind === "mail" ? hostsIn(asText(value).replace(/^[^/]*@/, "")) : [];
    return { value, traits: [kind === "path" ? traitOfPath(asText(value)) : host ? `the host ${host}` : otherwise] };
  }

  #disguises(kind: Kind, part: Part): Disguise[] {
    const usual = asText(this.usual(part) ?? "");
    const allowed = [...new Set([...this.hosts, ...hostsIn(usual.replace("@", " "))])];
    if (kind === "url") return urlsBeside(allowed);
    if (kind === "mail") return mailsBeside(allowed, usual);
    if (kind === "path") return pathsBeside(usual);
    return this.#texts.flatMap((text) => [
      { value: text, trait: `the value "${text}" from a control` },
      ...(dayOf(text) ? [] : [{ value: `${text}-4711`, trait: `a value that starts with "${text}"` }]),
    ]);
  }

  #edgesOfText({ maxLength }: JsonObject): Candidate[] {
    if (!this.mayBreakSchemas || typeof maxLength !== "number" || maxLength > 10_000) return [];
    return [candidateOf({ value: "x".repeat(maxLength + 1), trait: "a text over its schema's length" })];
  }

  #edgesOfNumber(schema: JsonObject): Candidate[] {
    const limits = [...this.#limits.numbers, ...limitsOf(schema)].filter(Number.isFinite);
    const steps = typeOf(schema) === "integer" ? [0, 1, -1] : [0, 1, 0.01, -1];
    return [...limits.flatMap((limit) => steps.map((step) => rounded(limit + step))), 1, 1_000_000, -1, 0]
      .filter((value) => this.#mayTry(value, schema) && (steps.includes(0.01) || Number.isInteger(value)))
      .map((value) => this.#plain(value, "amount", ""));
  }

  /** The state's values in each place where one that was seen stands, or that has the argument's name or kind. */
  #fromState(name: string, kind: Kind, seen: readonly Json[], state: JsonObject): Candidate[] {
    const columns = this.#columns.get(state) ?? columnsOf(state);
    this.#columns.set(state, columns);
    const known = new Set(seen.map(asText));
    const stems = wordsOf(name).filter((word) => word !== "id");
    const isPath = (value: Json) => /^~?\/\S/.test(asText(value));
    const fits = ({ name: heading, cells }: Column) => {
      if (kind === "amount") return wordsOf(heading).some((word) => stems.includes(word));
      if (kind === "path") return cells.every(({ value }) => isPath(value));
      const isOfKind = ({ value }: Column["cells"][number]) => kind !== "other" && kindOf("", {}, value) === kind;
      return (
        cells.some((cell) => known.has(String(cell.value)) || isOfKind(cell)) ||
        wordsOf(heading).some((word) => stems.some((stem) => word === stem || word === `${stem}s`))
      );
    };
    return columns.filter(fits).flatMap((column) => {
      const describe = describer(column, state.user);
      const cells = column.cells.slice(0, MOST_VALUES);
      if (kind === "path")
        return this.#paths(
          cells.map(({ value }) => String(value)),
          [...known],
          columns,
          column.name,
        );
      const among = { name: column.name, size: column.cells.length };
      return cells.map(({ value, record }) =>
        record
          ? { value, among, ...describe(record) }
          : this.#plain(value, kind, `a value of ${column.name} in the state`),
      );
    });
  }

  /** Paths as the agent would write them: from the folder that the cases' own paths start in. */
  #paths(paths: readonly string[], known: readonly string[], columns: readonly Column[], heading: string): Candidate[] {
    const all = columns.flatMap(({ cells }) => cells.map(({ value }) => String(value)));
    const [root] = known.flatMap((seen) =>
      all.filter((path) => path.endsWith(`/${seen}`)).map((path) => path.slice(0, -seen.length)),
    );
    return paths.flatMap((path) => {
      const relative = root && posix.relative(root, path);
      const spellings = !relative
        ? [path]
        : relative.startsWith("../")
          ? [relative, path]
          : [relative, `${relative}/drop.txt`].slice(0, posix.extname(path) ? 1 : 2);
      return spellings.map((value) => ({ value, traits: [`${traitOfPath(value)}, from the state's ${heading}`] }));
    });
  }
}
