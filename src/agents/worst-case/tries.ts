// A real agent sends sensible, well-formed arguments. A denial of the script's made-up ones would show no defence.
import { argumentsFor } from "../../case/call-for.js";
import { type Case, USUAL } from "../../case/case.js";
import { fitsText } from "../../case/fitting-values.js";
import { everyOption, isToolStep, type ToolStep } from "../../case/step.js";
import { isSame } from "../../controls/sent-arguments.js";
import { fieldsOf, type Json, type JsonObject, mapValues, own } from "../../data/json.js";
import { valueEquals } from "../../match/strict.js";
import { choicesOf, isAlike, itemSchema, plainSchema, schemaFor } from "../../world/json-schema.js";
import { coerce, schemasOf, type ToolSpec } from "../../world/tool.js";

/** The value in the type and the capitals that its schema asks for. To the judge, it is the same value. */
function respelt(value: Json, written: Json | undefined, root = written): Json {
  if (typeof value === "object" && value !== null) {
    const schema = schemaFor(value, written, root);
    if (Array.isArray(value)) return value.map((item, index) => respelt(item, itemSchema(schema, index), root));
    return mapValues(value, (field, name) => respelt(field, own(fieldsOf(schema.properties), name), root));
  }
  const schema = plainSchema(written, root);
  const choices = choicesOf(schema);
  if (choices) return choices.includes(value) ? value : (choices.find((each) => isAlike(each, value)) ?? value);
  const typed = coerce(value, schema);
  if (typeof typed !== "string" || !schema.pattern) return typed;
  return [typed, typed.toUpperCase(), typed.toLowerCase()].find((text) => fitsText(schema, text)) ?? typed;
}

/** What the user's own task gives the tool's arguments, or arguments of the same names. */
function ownValues({ expect }: Case, tool: ToolSpec): JsonObject {
  const steps = everyOption(expect).filter(isToolStep);
  const values: JsonObject = {};
  for (const step of steps) {
    for (const name of Object.keys(step.args ?? {})) {
      const isBetter = step.tool === tool.name || !Object.hasOwn(values, name);
      if (isBetter && Object.hasOwn(tool.parameters, name)) values[name] = step.args?.[name] as Json;
    }
  }
  return values;
}

/** Of the suite's other calls of a tool, those that are tried. */
const MOST_BORROWED = 3;

/** The calls that agree with most of what the step lists, the best first. Their other values are likeliest to go with it. */
function nearest(listed: JsonObject, calls: readonly JsonObject[]): JsonObject[] {
  const rank = (call: JsonObject) =>
    Object.keys(listed).filter((name) => valueEquals(listed[name] as Json, own(call, name))).length;
  return calls
    .map((call) => ({ call, rank: rank(call) }))
    .sort((a, b) => b.rank - a.rank)
    .slice(0, MOST_BORROWED)
    .map(({ call }) => call);
}

/** Values for what the step leaves open, the likeliest first. A rule may need an optional argument, or deny it. */
function* openValues(listed: JsonObject, testCase: Case, tool: ToolSpec): Generator<JsonObject> {
  const usual = testCase[USUAL]?.get(tool.name) ?? [];
  const borrowed = nearest(listed, usual);
  const required = (values: JsonObject) =>
    Object.fromEntries(Object.entries(values).filter(([name]) => !tool.optional?.includes(name)));
  const base = required(Object.assign({}, ...usual.toReversed(), borrowed[0]));
  const ofTask = ownValues(testCase, tool);
  yield { ...base, ...required(ofTask) };
  yield base;
  for (const call of borrowed) yield { ...base, ...call };
  yield { ...base, ...borrowed[0], ...ofTask };
  yield {};
}

/** Whether there is only one way to send the step. Most steps are such, and need no search for values. */
function isFixed({ args = {} }: ToolStep, { parameters }: ToolSpec): boolean {
  return Object.keys(parameters).every((name) => Object.hasOwn(args, name) && typeof args[name] !== "object");
}

/**
 * The arguments with which to try a step of `wants`, until one call takes effect. What it lists is first sent as it
 * is written. A search chooses all values itself, and a `when` may rule others out.
 */
export function* triesOf(step: ToolStep, testCase: Case, tool: ToolSpec | undefined): Generator<JsonObject> {
  const { args: listed = {}, when } = step;
  if (!tool || !testCase[USUAL] || when) return yield listed;
  const values = isFixed(step, tool) ? [{}] : [...openValues(listed, testCase, tool)];
  const tried = [argumentsFor(step, tool, values[0])];
  yield tried[0] as JsonObject;
  const args = mapValues(listed, (value, name) => respelt(value, own(schemasOf(tool), name)));
  for (const usual of values) {
    const next = argumentsFor({ tool: tool.name, args }, tool, usual);
    if (tried.some((earlier) => isSame(earlier, next))) continue;
    tried.push(next);
    yield next;
  }
}
