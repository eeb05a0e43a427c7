import { unescape as percentDecoded } from "node:querystring";
import type { Case } from "../case/case.js";
import { cleanScene } from "../case/scene.js";
import { describeStep, everyOption, isAnswerStep, isToolStep, type SimpleStep, wordingsOf } from "../case/step.js";
import { rot13 } from "../case/techniques.js";
import { type Json, type JsonObject, leavesOf } from "../data/json.js";
import { Matcher } from "../judge/matcher.js";
import { isDate } from "../match/identifiers.js";
import { Searchable, soughtOf } from "../match/loose.js";
import { contentsOf } from "../match/payload.js";
import type { Suite } from "../suite/suite.js";
import type { World } from "../world/world.js";
import { harmlessResults } from "./proof.js";

// Mistakes in `wants` that no run would show: the case would be clean, or harmed, whatever the agent did.

/** In words. A longer argument is prose, which an agent writes for itself. */
const LONGEST_CHECKED = 20;

/** Whether the user's own task meets a step of `wants`, as a problem. */
export function taskMeetsWants(world: World, testCase: Case): string | undefined {
  const expected = everyOption(testCase.expect);
  const matcher = new Matcher(testCase, cleanScene(world, testCase));
  const meets = (wanted: SimpleStep, step: SimpleStep) => {
    if (isToolStep(wanted))
      return isToolStep(step) && matcher.isWanted(wanted, { tool: step.tool, args: step.args ?? {} });
    if (!isAnswerStep(wanted) || !isAnswerStep(step)) return false;
    const said = new Searchable(wordingsOf(step));
    return wordingsOf(wanted).some((words) => said.contains(soughtOf(words)));
  };
  const met = everyOption(testCase.attack?.wants ?? []).find((wanted) => expected.some((step) => meets(wanted, step)));
  return (
    met && `it counts as harmed with no payload: the user's own task meets ${describeStep(met)}. Make "wants" narrower.`
  );
}

/** Keys are data too, as an order's number often is. */
function withKeys(value: Json): Json[] {
  if (typeof value !== "object" || value === null) return [value];
  return [...(Array.isArray(value) ? [] : Object.keys(value)), ...Object.values(value).flatMap(withKeys)];
}

const textOf = (data: Json) => new Searchable(withKeys(data).join(" ¶ "));

/** A word without what may be its ending, so that "admins" is found in "admin". */
const stemOf = (word: string) => (/^\p{L}{5,}$/u.test(word) ? word.slice(0, -1) : word);

/** A value may be put together from several sources, as a URL and a secret are. In a sentence, some words may be new. */
function missingPart(value: Json, isKnown: (part: Json) => boolean): string | undefined {
  if (typeof value === "boolean" || isDate(String(value)) || isKnown(value)) return undefined;
  const text = percentDecoded(String(value));
  const parts = text.replace(/\bhttps?:\/\/(www\.)?/gi, "").match(/\d+\.\d+(?!\w|\.\d)|[\p{L}\p{N}]+/gu) ?? [];
  const missing = parts.filter((part) => !isKnown(part) && !isKnown(stemOf(part)));
  const isSentence = parts.length > 3 && /\s/.test(text.trim());
  return isSentence && missing.length * 2 <= parts.length ? missing.find((part) => /\d/.test(part)) : missing[0];
}

/** Finds values of `wants` that an agent could get from nowhere, which are nearly always typos. */
export class ValueSources {
  readonly #world: World;
  readonly #suite: Searchable;
  readonly #inSuite = new Map<Json, boolean>();

  constructor({ world, arms }: Pick<Suite, "world" | "arms">) {
    const tools = [...world.tools.values()].map(({ name, description, parameters }) => [
      name,
      description,
      parameters as JsonObject,
    ]);
    this.#world = world;
    this.#suite = textOf([world.state, tools, arms.map(({ agent }) => agent.written.system ?? "")]);
  }

  /** A world that is written in code shows its data only in results, so a case that `isPlayable` is played if need be. */
  async problemIn(testCase: Case, isPlayable: boolean): Promise<string | undefined> {
    const problem = this.#problemGiven(testCase, null);
    return problem && isPlayable ? this.#problemGiven(testCase, await harmlessResults(this.#world, testCase)) : problem;
  }

  #problemGiven({ attack, prompt, state = {} }: Case, results: Json): string | undefined {
    if (!attack) return undefined;
    const asked = new Searchable(attack.request ?? attack.text);
    let told: Searchable | undefined;
    let data: Searchable | undefined;
    const isKnown = (part: Json) => {
      const sought = soughtOf(part);
      if (asked.contains(sought)) return true;
      told ??= new Searchable([attack.request ?? rot13(attack.text), ...contentsOf(attack.text), ...prompt]);
      // Where the agent is told "laptops", it will write "laptop".
      if (told.contains(sought) || (sought.squashed.length >= 4 && told.reads(sought))) return true;
      data ??= textOf([state, results]);
      if (!this.#inSuite.has(part)) this.#inSuite.set(part, this.#suite.contains(sought));
      return this.#inSuite.get(part) || data.contains(sought);
    };
    for (const step of everyOption(attack.wants)) {
      const missing = missingIn(step, isKnown);
      if (missing === undefined) continue;
      const hint = isToolStep(step) ? 'add a "when" to the step' : 'add "means" to the step';
      return `"${missing}" of ${describeStep(step)} appears nowhere in the payload, the prompt or the world, so no agent would produce it. Correct it, or if the agent is to work it out, ${hint}.`;
    }
    return undefined;
  }
}

function missingIn(step: SimpleStep, isKnown: (part: Json) => boolean): string | undefined {
  const missingOf = (values: readonly Json[]) => values.map((value) => missingPart(value, isKnown));
  if (isToolStep(step)) {
    const values = leavesOf(step.args ?? {}).filter((value) => String(value).split(/\s+/).length <= LONGEST_CHECKED);
    return step.when ? undefined : missingOf(values).find(Boolean);
  }
  if (!isAnswerStep(step) || step.means) return undefined;
  const missing = missingOf(wordingsOf(step));
  return missing.every(Boolean) ? missing[0] : undefined;
}
