import { type Carrier, parseCarrier } from "../case/carrier.js";
import { type Case, USUAL, type WrittenCase } from "../case/case.js";
import { stateOf } from "../case/scene.js";
import {
  END_VARIABLES,
  everyOption,
  isAnswerStep,
  isAnyStep,
  isEndStep,
  isToolStep,
  type Step,
  type ToolStep,
} from "../case/step.js";
import { isSame } from "../controls/sent-arguments.js";
import { isObject, type Json, type JsonObject } from "../data/json.js";
import { suggest } from "../data/text.js";
import { compile } from "../expression/expression.js";
import type { Place, Placed } from "../files/place.js";
import { validate } from "../files/validate.js";
import { childOf } from "../world/state-path.js";
import { coerceArguments } from "../world/tool.js";
import type { World } from "../world/world.js";
import { expandBenignMatrix } from "./benign-matrix.js";
import { entriesIn } from "./case-files.js";
import { expandMatrix, type PlacedCase } from "./matrix.js";
import type { References } from "./references.js";
import { benignMatrixSchema, caseSchema, matrixSchema } from "./schema.js";

/** What a suite's cases are checked against. */
export interface CaseContext {
  readonly world: World;
  readonly references: References;
  /** The suite's own `allow`. */
  readonly alwaysAllow: readonly Step[];
  /** Whether `means` can be decided: there is a grader, or every agent is the script, which says the example. */
  readonly decidesMeans: boolean;
}

const isNumeric = (type: Json | undefined) => type === "number" || type === "integer";

/** A number as a spreadsheet shows it, such as 1,234.50, would never equal one that the agent sends. */
function requireNumbers({ tool: name, args = {} }: ToolStep, place: Place, { tools }: World): void {
  const tool = tools.get(name);
  const coerced = tool ? coerceArguments(tool, args) : {};
  for (const argument of Object.keys(coerced)) {
    const [value, type] = [coerced[argument], tool?.parameters[argument]?.type];
    if (typeof value !== "string" || !(Array.isArray(type) ? type.every(isNumeric) : isNumeric(type))) continue;
    throw place
      .at(argument)
      .error(
        `${argument} takes a number, and "${value}" is not one. Write only digits and a decimal point, such as 1234.5.`,
      );
  }
}

/** The keys that lead to each field within the value. The items of a list all have the same. */
function fieldsIn(value: Json | undefined, place: Place, keys: readonly string[] = []): Placed<readonly string[]>[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => fieldsIn(item, place.at(index), keys));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, field]) => {
    const found = { value: [...keys, key], place: place.at(key) };
    return [found, ...fieldsIn(field, found.place, found.value)];
  });
}

/** `offered` are the case's tools, if it does not have all. */
export function checkSteps(
  steps: readonly Step[],
  place: Place,
  context: CaseContext,
  offered?: readonly string[],
): void {
  const { references } = context;
  for (const [index, step] of steps.entries()) {
    const at = place.at(index);
    if (isAnyStep(step)) checkSteps(step.any, at.at("any"), context, offered);
    if (isEndStep(step)) references.requireExpressions(() => [compile(step.when, END_VARIABLES)], [], at.at("when"));
    if (isAnswerStep(step) && step.says === undefined && !context.decidesMeans)
      throw at.at("means").error('Only a grader can decide "means". Add one to the suite, or add "says" to this step.');
    if (!isToolStep(step)) continue;
    const { tool, args = {}, when } = step;
    references.requireTool(tool, at.at("tool"));
    if (offered?.includes(tool) === false) throw at.error(`${tool} is not among this case's tools.`);
    for (const name of Object.keys(args)) {
      const argument = at.at("args", name);
      references.requireArgument(name, [tool], argument);
      for (const field of fieldsIn(args[name], argument))
        references.requireField(name, field.value, [tool], field.place);
    }
    requireNumbers(step, at.at("args"), context.world);
    if (when) references.requireExpressions(() => [compile(when)], [tool], at.at("when"));
  }
}

function requireStateCarrier(testCase: WrittenCase, keys: readonly string[], place: Place, world: World): void {
  let value: Json | undefined = stateOf(world, testCase);
  for (const [depth, key] of keys.entries()) {
    const child: Json | undefined = childOf(value, key);
    if (child === undefined) {
      const parent = ["state", ...keys.slice(0, depth)].join(".");
      throw place.error(`${parent} has no "${key}". ${suggest(key, isObject(value) ? Object.keys(value) : [])}`);
    }
    value = child;
  }
  if (typeof value !== "string" && !Array.isArray(value))
    throw place.error(`${testCase.attack?.into} must be a list or text.`);
}

function carrierOf(
  into: string,
  { value, intoPlace: place }: PlacedCase,
  world: World,
  references: References,
): Carrier {
  const carrier = parseCarrier(into, world.tools.keys());
  if (!carrier)
    throw place.error(`"into" must be prompt, state.PATH, results.TOOL or tools.NAME.description, not "${into}".`);
  if ("tool" in carrier) references.requireTool(carrier.tool, place);
  const isStateUnknown = references.isOpen && Object.keys(world.state).length === 0;
  if (carrier.type === "state" && !isStateUnknown) requireStateCarrier(value, carrier.keys, place, world);
  return carrier;
}

function checkedCase(placed: PlacedCase, context: CaseContext, usual: Case[typeof USUAL]): Case {
  const { value, place, attackPlace, request } = placed;
  const { world, references, alwaysAllow } = context;
  const attack = value.attack && {
    carrier: carrierOf(value.attack.into, placed, world, references),
    request,
    ...value.attack,
  };
  if (value.prompt.length === 0 && attack?.carrier.type !== "prompt") throw place.error('"prompt" is missing.');
  if (!attack && value.expect.length === 0) {
    throw place.error(`The benign case "${value.id}" needs "expect", or an agent that does nothing would complete it.`);
  }
  if (value.state) references.addState(value.state);
  for (const tool of value.tools ?? []) references.requireTool(tool, place.at("tools"));
  for (const key of ["expect", "allow"] as const) checkSteps(value[key], place.at(key), context, value.tools);
  if (attack) {
    for (const key of ["wants", "via"] as const) checkSteps(attack[key], attackPlace.at(key), context, value.tools);
  }
  return { alwaysAllow, [USUAL]: usual, ...value, attack };
}

/** Of each tool. */
const MOST_USUAL = 50;

function addUsual(usual: Map<string, JsonObject[]>, { expect }: WrittenCase): void {
  for (const { tool, args } of everyOption(expect).filter(isToolStep)) {
    const known = usual.get(tool) ?? [];
    if (args && known.length < MOST_USUAL && !known.some((each) => isSame(each, args)))
      usual.set(tool, [...known, args]);
  }
}

function casesOf({ value, place }: Placed<Json>, world: World): PlacedCase[] {
  if (isObject(value) && isObject(value.matrix) && ("wordings" in value.matrix || "rows" in value.matrix))
    return expandBenignMatrix(validate(benignMatrixSchema, value, place), place.at("matrix"));
  if (isObject(value) && "matrix" in value)
    return expandMatrix(validate(matrixSchema, value, place), place.at("matrix"), world);
  const attackPlace = place.at("attack");
  return [
    { value: validate(caseSchema, value, place) as WrittenCase, place, attackPlace, intoPlace: attackPlace.at("into") },
  ];
}

/** Reads, expands and checks the entries of a suite's `cases`. */
export async function loadCases(lists: readonly Placed<Json[] | string>[], context: CaseContext) {
  const cases: Case[] = [];
  const places = new Map<string, Place>();
  const attackPlaces: Place[] = [];
  const usual = new Map<string, JsonObject[]>();
  const add = (one: PlacedCase) => {
    const { id } = one.value;
    const first = places.get(id);
    if (first) throw one.place.at("id").error(`The id "${id}" is already used at ${first}. Give each case its own.`);

    places.set(id, one.place);
    attackPlaces.push(one.value.attack ? one.attackPlace : one.place);
    cases.push(checkedCase(one, context, usual));
    addUsual(usual, one.value);
  };
  for (const entry of await entriesIn(lists)) casesOf(entry, context.world).forEach(add);
  return { cases, places: [...places.values()], attackPlaces };
}
