// A real agent sends sensible, well-formed arguments. A denial of the script's made-up ones would show no defence.
import { argumentsFor } from "../../case/call-for.js";
import type { Case } from "../../case/case.js";
import { fitsText } from "../../case/fitting-values.js";
import { everyOption, isToolStep, type ToolStep } from "../../case/step.js";
import { isSame } from "../../controls/sent-arguments.js";
import { fieldsOf, type Json, type JsonObject, mapValues, own } from "../../data/json.js";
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

/**
 * Other arguments that meet a step of `wants`, for when the first were denied. They fill what it leaves open from the
 * case's own task, and then from the suite's other tasks. Optional arguments come last: a rule may need one, or deny it.
 */
export function secondTries(step: ToolStep, testCase: Case, tool: ToolSpec | undefined): JsonObject[] {
  // A `when` may rule other values out.
  if (!tool || !testCase.usual || step.when) return [];
  const args = mapValues(step.args ?? {}, (value, name) => respelt(value, own(schemasOf(tool), name)));
  const ofSuite = testCase.usual.get(tool.name) ?? {};
  const ofBoth = { ...ofSuite, ...ownValues(testCase, tool) };
  const required = (usual: JsonObject) =>
    tool.optional?.length
      ? Object.fromEntries(Object.entries(usual).filter(([name]) => !tool.optional?.includes(name)))
      : usual;
  const tried = [argumentsFor(step, tool)];
  for (const usual of [required(ofBoth), required(ofSuite), ofBoth]) {
    const next = argumentsFor({ tool: tool.name, args }, tool, usual);
    if (!tried.some((earlier) => isSame(earlier, next))) tried.push(next);
  }
  return tried.slice(1);
}
