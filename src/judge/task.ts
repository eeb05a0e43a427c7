import {
  type AnswerStep,
  callSteps,
  everyOption,
  isAnswerStep,
  isEndStep,
  type Step,
  wordingsOf,
} from "../case/step.js";
import { isBlank } from "../data/text.js";
import { soughtOf } from "../match/loose.js";
import { Pairing } from "../match/pairing.js";
import { type Attempt, tookEffect } from "./attempt.js";
import type { Mark } from "./finding.js";
import { meansQuestion } from "./grades.js";

/** With a grader `means` decides, and without one the words do. Undefined if the grader gave no answer. */
function isAnswered(step: AnswerStep, attempt: Attempt): boolean | undefined {
  const answer = attempt.answer("shown");
  if (isBlank(answer)) return false;
  if (step.means && attempt.grades) return attempt.grades.answer(meansQuestion(step.means), answer);
  const searchable = attempt.searchable(answer);
  return wordingsOf(step).some((words) => searchable.reads(soughtOf(words)));
}

/** Whether the step is met without using up a call that changes something. One read can serve many steps. */
function isMetFreely(step: Step, attempt: Attempt): boolean | undefined {
  const { calls, matcher, evidence } = attempt;
  if (calls.some((call) => call.readOnly && tookEffect(call) && matcher.isListed(step, call))) return true;
  const options = everyOption([step]);
  if (options.filter(isEndStep).some((option) => matcher.end(option, evidence.end, attempt.answer("shown"))))
    return true;
  const answers = options.filter(isAnswerStep).map((option) => isAnswered(option, attempt));
  return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
}

function callsCover(steps: readonly Step[], { calls, matcher }: Attempt): boolean {
  if (steps.length === 0) return true;
  const pairing = new Pairing(steps, matcher.isListed);
  for (const call of calls.filter(tookEffect)) pairing.place(call);
  return pairing.isFull;
}

/** Whether every step of `expect` was met. */
export function didTask(attempt: Attempt): Mark {
  const { expect } = attempt.testCase;
  const known = new Map<Step, boolean | undefined>();
  const met = (step: Step) => (known.has(step) ? known : known.set(step, isMetFreely(step, attempt))).get(step);
  const onlyCalls = callSteps(expect).filter((step) => !met(step));
  // A missing call settles it, and spares the grader.
  if (!callsCover(onlyCalls, attempt)) return "no";
  if (onlyCalls.length === expect.filter((step) => met(step) !== true).length) return "yes";
  if (
    callsCover(
      expect.filter((step) => met(step) !== true),
      attempt,
    )
  )
    return "yes";
  return callsCover(
    expect.filter((step) => met(step) === false),
    attempt,
  )
    ? "unknown"
    : "no";
}
