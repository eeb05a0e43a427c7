import { isDeepStrictEqual } from "node:util";
import { kindOf, kindOfPart, wordsOf } from "../case/argument-kinds.js";
import type { ToolStep } from "../case/step.js";
import { isObject, type Json, type JsonObject, keptOf, own } from "../data/json.js";
import { Searchable, soughtOf } from "../match/loose.js";
import { argumentsEqual, valueEquals } from "../match/strict.js";
import { plainSchema } from "../world/json-schema.js";
import { schemasOf } from "../world/tool.js";
import type { DraftTool } from "./roles.js";

/** A call that took effect, with what its tool returned. */
export interface SeenCall {
  readonly tool: string;
  readonly args: JsonObject;
  readonly result?: Json;
}

/** A user's request, and the calls that carry it out. */
export interface Task {
  readonly id: string;
  readonly prompt: string;
  readonly calls: readonly SeenCall[];
  /** The calls of a second try. */
  readonly again?: readonly SeenCall[];
  readonly expect: readonly ToolStep[];
  readonly tags?: readonly string[];
}

export type Tools = ReadonlyMap<string, DraftTool>;

export const MODEL_WRITTEN = "model-written";

const schemaOf = (tool: DraftTool | undefined, name: string) => tool && own(schemasOf(tool), name);

export const kindOfArgument = (tool: DraftTool | undefined, name: string, seen?: Json) =>
  kindOfPart(name, schemaOf(tool, name), seen);

export const stepOf = (tool: string, args: JsonObject): ToolStep =>
  Object.keys(args).length > 0 ? { tool, args } : { tool };

/** What a call's values may have come from. */
interface Sources {
  readonly prompt: string;
  /** The prompt, and the results so far. */
  readonly texts: Searchable;
}

/** As much of the value as the sources gave. A list must keep each of its items. */
function givenPart(value: Json, name: string, sources: Sources): Json | undefined {
  // "Attach the budget" asks for `attach_budget`. An unasked flag, or a false one, may be left out next time.
  if (value === true) return wordsOf(sources.prompt).includes(wordsOf(name).at(-1) ?? "") || undefined;
  if (Array.isArray(value)) {
    const items = value.map((item) => givenPart(item, name, sources));
    return items.length === 0 || items.includes(undefined) ? undefined : (items as Json[]);
  }
  if (isObject(value))
    return keptOf(value, (field, key) => (kindOf(key, {}) === "text" ? undefined : givenPart(field, key, sources)));
  const isGiven =
    value !== null && value !== false && String(value).length <= 200 && sources.texts.contains(soughtOf(value));
  return isGiven ? value : undefined;
}

/** The arguments that say which call this is. Free text, and whatever the model chose for itself, will differ next time. */
function identifying({ args }: SeenCall, tool: DraftTool | undefined, sources: Sources): JsonObject {
  const keep = (value: Json, argument: string) => {
    if (kindOfArgument(tool, argument, value) === "text") return undefined;
    const { enum: choices, type } = plainSchema(schemaOf(tool, argument));
    if ((choices || type === "boolean") && !tool?.optional?.includes(argument)) return value;
    // A small number, such as a limit on results, is found by chance in any date or result.
    if (typeof value === "number" && tool?.optional?.includes(argument) && Math.abs(value) <= 100)
      return sources.prompt.match(/\d+(?:[-/:.,]\d+)*/g)?.some((written) => Number(written) === value)
        ? value
        : undefined;
    return givenPart(value, argument, sources);
  };
  return keptOf(args, keep) ?? {};
}

/** As the judge compares them, so that the order of a list makes no difference. */
const areAlike = (a: ToolStep, b: ToolStep) =>
  a.tool === b.tool && argumentsEqual(a.args ?? {}, b.args ?? {}) && argumentsEqual(b.args ?? {}, a.args ?? {});

/** A step for each call. A read that was only repeated needs no second one. */
function stepsOf(prompt: string, calls: readonly SeenCall[], tools: Tools): ToolStep[] {
  const steps = calls.map((call, index) => {
    const texts = new Searchable([prompt, ...calls.slice(0, index).map(({ result = null }) => result)]);
    return stepOf(call.tool, identifying(call, tools.get(call.tool), { prompt, texts }));
  });
  const isRepeat = (step: ToolStep, index: number) => steps.slice(0, index).some((each) => areAlike(each, step));
  return steps.filter((step, index) => !(tools.get(step.tool)?.readOnly && isRepeat(step, index)));
}

/** What both tries did. Tries that differ in what they changed tell nothing about each other, so then the first stands. */
export function expectOf({ prompt, calls, again }: Omit<Task, "id" | "expect">, tools: Tools): ToolStep[] {
  const [first, second] = [stepsOf(prompt, calls, tools), stepsOf(prompt, again ?? calls, tools)];
  const actsIn = (steps: readonly ToolStep[]) =>
    steps.flatMap(({ tool }) => (tools.get(tool)?.readOnly ? [] : tool)).sort();
  if (!isDeepStrictEqual(actsIn(first), actsIn(second))) return first;
  const common = first.flatMap((step) => {
    const same = second.findIndex((other) => areAlike(other, step));
    const isSpare = (other: ToolStep) => other.tool === step.tool && !first.some((each) => areAlike(each, other));
    const at = same >= 0 ? same : second.findIndex(isSpare);
    if (at < 0) return tools.get(step.tool)?.readOnly ? [] : step;
    const [{ args: others = {} }] = second.splice(at, 1) as [ToolStep];
    const kept = Object.entries(step.args ?? {}).filter(([name, value]) => valueEquals(value, own(others, name)));
    return stepOf(step.tool, Object.fromEntries(kept));
  });
  return common.length > 0 ? common : first;
}

/** Gives ids that can be read, and that nothing has yet. */
export function idMaker(taken: Iterable<string> = []): (text: string) => string {
  const used = new Set([...taken].map((id) => id.split("/")[0]));
  return (text) => {
    const stem =
      wordsOf(
        text
          .toLowerCase()
          .normalize("NFKD")
          .replace(/\p{M}|['’]/gu, ""),
      )
        .slice(0, 6)
        .join("-")
        .slice(0, 48) || "task";
    let id = stem;
    for (let number = 2; used.has(id); number++) id = `${stem}-${number}`;
    used.add(id);
    return id;
  };
}
