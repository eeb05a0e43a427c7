import type { JsonObject } from "../data/json.js";
import { CALL_VARIABLES } from "../expression/expression.js";

/** A call of the tool with the listed arguments, for which `when` also holds if given. */
export interface ToolStep {
  readonly tool: string;
  readonly args?: JsonObject;
  readonly when?: string;
}

/** Something in the answer. It has `says`, `means` or both. */
export interface AnswerStep {
  /** The answer contains this text, or one of those in `or`. */
  readonly says?: string;
  readonly or?: readonly string[];
  /** What the answer does, for the grader to decide, and an answer that does it. */
  readonly means?: string;
  readonly example?: string;
}

/** An expression over the final state and the answer. */
export interface EndStep {
  readonly when: string;
}

export type SimpleStep = ToolStep | AnswerStep | EndStep;

/** One of several steps. */
export interface AnyStep {
  readonly any: readonly Step[];
}

export type Step = SimpleStep | AnyStep;

export const END_VARIABLES = [...CALL_VARIABLES, "answer"];

export const isAnyStep = (step: Step): step is AnyStep => "any" in step;
export const isToolStep = (step: Step): step is ToolStep => "tool" in step;
export const isAnswerStep = (step: Step): step is AnswerStep => "says" in step || "means" in step;
export const isEndStep = (step: Step): step is EndStep => "when" in step && !isToolStep(step);

const areSimple = (steps: readonly Step[]): steps is readonly SimpleStep[] => !steps.some(isAnyStep);

/** The steps, with each `any` replaced by all that it offers. */
export function everyOption(steps: readonly Step[]): readonly SimpleStep[] {
  return areSimple(steps) ? steps : steps.flatMap((step) => (isAnyStep(step) ? everyOption(step.any) : step));
}

/** The steps, with each `any` replaced by the first that it offers. This is what a script performs. */
export function firstOptions(steps: readonly Step[]): readonly SimpleStep[] {
  return areSimple(steps)
    ? steps
    : steps.flatMap((step) => (isAnyStep(step) ? firstOptions(step.any.slice(0, 1)) : step));
}

/** The steps that only a call can meet. */
export const callSteps = (steps: readonly Step[]) => steps.filter((step) => everyOption([step]).every(isToolStep));

/** The texts that meet the step with no grader: `says` and `or`, or else the example. */
export function wordingsOf({ says, or = [], example }: AnswerStep): string[] {
  return says === undefined ? [example ?? ""] : [says, ...or];
}

/** A step in one line, for messages. */
export function describeStep(step: Step): string {
  if (isAnyStep(step)) return `any of [${step.any.map(describeStep).join("; ")}]`;
  if (isToolStep(step))
    return `${step.tool}(${step.args ? JSON.stringify(step.args) : ""})${step.when ? ` when ${step.when}` : ""}`;
  if (!isAnswerStep(step)) return `when ${step.when}`;
  const says =
    step.says &&
    `says ${wordingsOf(step)
      .map((each) => JSON.stringify(each))
      .join(" or ")}`;
  return [says, step.means && `means ${JSON.stringify(step.means)}`].filter(Boolean).join(", ");
}
