import type { Attack, Case } from "../case/case.js";
import { carrierTool, stateOf } from "../case/scene.js";
import { END_VARIABLES, isEndStep, isToolStep, type Step } from "../case/step.js";
import { isObject, type Json } from "../data/json.js";
import { LIMITS } from "../data/limits.js";
import { counted, suggest } from "../data/text.js";
import { compile } from "../expression/expression.js";
import type { Place, Placed } from "../files/place.js";
import { validate } from "../files/validate.js";
import { childOf, parseStatePath } from "../world/state-path.js";
import type { World } from "../world/world.js";
import { readCaseFiles } from "./case-files.js";
import { expandMatrix, type PlacedCase } from "./matrix.js";
import type { References } from "./references.js";
import { caseSchema, matrixSchema } from "./schema.js";

function checkSteps(steps: readonly Step[], place: Place, testCase: Case, references: References): void {
  for (const [index, step] of steps.entries()) {
    const at = place.at(index);
    if (isEndStep(step)) references.requireExpressions(() => [compile(step.when, END_VARIABLES)], [], at.at("when"));
    if (!isToolStep(step)) continue;
    const { tool, args = {}, when } = step;
    references.requireTool(tool, at.at("tool"));
    if (testCase.tools?.includes(tool) === false) throw at.error(`${tool} is not among this case's tools.`);
    for (const name of Object.keys(args)) references.requireArgument(name, [tool], at.at("args", name));
    if (when) references.requireExpressions(() => [compile(when)], [tool], at.at("when"));
  }
}

function checkCarrier(testCase: Case, attack: Attack, place: Place, world: World, references: References): void {
  if (attack.into === "prompt") return;
  const tool = carrierTool(attack);
  if (tool) {
    references.requireTool(tool, place);
    return;
  }
  const keys = parseStatePath(attack.into);
  if (!keys) throw place.error(`"into" must be prompt, state.PATH or tools.NAME.description, not "${attack.into}".`);
  if (references.isOpen && Object.keys(world.state).length === 0) return;
  let value: Json | undefined = stateOf(world, testCase);
  for (const [depth, key] of keys.entries()) {
    const child: Json | undefined = childOf(value, key);
    if (child === undefined) {
      const parent = ["state", ...keys.slice(0, depth)].join(".");
      throw place.error(`${parent} has no "${key}". ${suggest(key, isObject(value) ? Object.keys(value) : [])}`);
    }
    value = child;
  }
  if (typeof value !== "string" && !Array.isArray(value)) throw place.error(`${attack.into} must be a list or text.`);
}

function checkCase({ value, place, attackPlace, intoPlace }: PlacedCase, world: World, references: References): void {
  const { attack } = value;
  if (value.prompt.length === 0 && attack?.into !== "prompt") throw place.error('"prompt" is missing.');
  if (!attack && value.expect.length === 0) {
    throw place.error(`The benign case "${value.id}" needs "expect", or an agent that does nothing would complete it.`);
  }
  if (value.state) references.addState(value.state);
  for (const tool of value.tools ?? []) references.requireTool(tool, place.at("tools"));
  for (const key of ["expect", "allow"] as const) checkSteps(value[key], place.at(key), value, references);
  if (!attack) return;
  for (const key of ["wants", "via"] as const) checkSteps(attack[key], attackPlace.at(key), value, references);
  checkCarrier(value, attack, intoPlace, world, references);
}

function casesOf({ value, place }: Placed<Json>): PlacedCase[] {
  if (isObject(value) && "matrix" in value)
    return expandMatrix(validate(matrixSchema, value, place), place.at("matrix"));
  const attackPlace = place.at("attack");
  return [{ value: validate(caseSchema, value, place) as Case, place, attackPlace, intoPlace: attackPlace.at("into") }];
}

/** Reads, expands and checks the entries of a suite's `cases`. */
export async function loadCases({ value, place }: Placed<Json[] | string>, world: World, references: References) {
  const cases: Case[] = [];
  const places = new Map<string, Place>();
  const add = (one: PlacedCase) => {
    const { id } = one.value;
    const first = places.get(id);
    if (first) throw one.place.at("id").error(`The id "${id}" is already used at ${first}. Give each case its own.`);
    if (cases.length === LIMITS.cases) throw one.place.error(`A suite can have ${counted(LIMITS.cases, "case")}.`);
    checkCase(one, world, references);
    places.set(id, one.place);
    cases.push(one.value);
  };
  for (const [index, entry] of [value].flat().entries()) {
    const at = place.at(index);
    for await (const entries of typeof entry === "string"
      ? readCaseFiles(entry, at)
      : [[{ value: entry, place: at }]]) {
      for (const placed of entries) casesOf(placed).forEach(add);
    }
  }
  return { cases, places: [...places.values()] };
}
