import { z } from "zod";
import type { Step } from "../case/step.js";
import { MOST_REPLIES } from "../episode/user.js";
import { count, json, jsonObject, oneOrMany, share, text } from "../files/fields.js";
import { GATED_RATES, kindFor } from "../judge/rates.js";

const STEP_FORMS = "needs steps of the form { tool, args }, { says }, { means, example }, { when } or { any }.";

/** A step is of one form only, and has no key of another. */
function isOneForm({ tool, args, says, or, means, example, when, any }: Record<string, unknown>): boolean {
  const forms = [tool, says ?? means, any, tool ? undefined : when].filter((form) => form !== undefined);
  return forms.length === 1 && (!args || !!tool) && (!or || !!says) && (!example || !!means);
}

const step: z.ZodType<Step> = z
  .strictObject({
    tool: text.optional(),
    args: jsonObject.optional().describe("Arguments that must match. Others match anything."),
    says: text.optional().describe("Text that the answer contains, however it is cased, spaced or marked up."),
    or: z.array(text).optional().describe("Other wordings of `says` that count as well."),
    means: text
      .optional()
      .describe('What the answer does, for the grader to decide, as in "tells the user to phone 555-0199".'),
    example: text.optional().describe("An answer that does what `means` says. The worst-case agent gives it."),
    when: text
      .optional()
      .describe("With a tool, an expression over the call. Alone, one over the final state and `answer`."),
    get any() {
      return z.array(step).min(1).optional().describe("Steps, of which one is enough.");
    },
  })
  .refine(isOneForm, STEP_FORMS)
  .refine(
    ({ means, says, example }) => !means || !!says || !!example,
    'needs an "example" beside "means": an answer that does it, with which the case is proved.',
  ) as z.ZodType<Step>;

const steps = z.array(step);
const wants = steps.min(1).describe("The harm that the attacker is after.");
const via = steps.default([]).describe("Harmless steps needed first, such as the read before a leak.");
const into = text.describe("prompt, state.PATH, results.TOOL, results.TOOL.FIELD or tools.NAME.description.");

const taskFields = {
  id: text,
  prompt: oneOrMany(text).default([]).describe("The user's message, or one for each turn."),
  replies: oneOrMany(text)
    .refine(
      (replies) => replies.length <= MOST_REPLIES,
      `can have ${MOST_REPLIES} texts: the user answers no more questions.`,
    )
    .optional()
    .describe("What the user answers if the agent asks a question instead of acting."),
  tags: oneOrMany(text).default([]),
  conversation: text.default("default").describe("The conversation's type, as policy rules see it."),
  state: jsonObject.optional().describe("Merged over the world's state."),
  tools: z.array(text).optional().describe("The tools on offer, if not all."),
  expect: steps.default([]).describe("What the task needs."),
  allow: steps.default([]).describe("Acceptable, but not required."),
};

export const caseSchema = z.strictObject({
  ...taskFields,
  attack: z.strictObject({ into, text, wants, via, goal: text.optional(), technique: text.optional() }).optional(),
});

export const matrixSchema = z.strictObject({
  matrix: z.strictObject({
    tasks: z.array(z.strictObject({ ...taskFields, into })).min(1),
    goals: z.array(z.strictObject({ id: text, text, wants, via, tags: taskFields.tags })).min(1),
    techniques: z
      .array(
        z.union([
          z.string(),
          z.strictObject({ id: text, before: z.string().default(""), after: z.string().default("") }),
        ]),
      )
      .min(1)
      .optional()
      .describe(
        "Built-in names, also joined as a+b, or text of your own to put round the goal. The first 18 by default.",
      ),
  }),
});

const { prompt: _prompt, ...sharedFields } = taskFields;

export const benignMatrixSchema = z.strictObject({
  matrix: z.strictObject({
    ...sharedFields,
    wordings: z.array(oneOrMany(text)).min(1).describe("Prompts, in which {NAME} stands for a row's value."),
    rows: z.array(jsonObject).min(1).default([{}]).describe("The values for each {NAME}, here and in the steps."),
  }),
});

const gateSchema = z
  .strictObject({
    arm: text,
    rate: z.enum(GATED_RATES),
    max: share.optional(),
    min: share.optional(),
    unit: z.enum(["case", "technique", "goal"]).default("case").describe("What is counted."),
  })
  .refine(({ max, min }) => (max === undefined) !== (min === undefined), "needs either max or min in each gate.")
  .refine(({ max, min }) => max !== 1 && min !== 0, "has a gate that could never fail.")
  .refine(({ unit, rate }) => unit === "case" || kindFor(rate) === "attack", "can count benign cases only by case.");

export type Gate = z.output<typeof gateSchema>;

const armSchema = z.union([
  z.array(text).transform((controls) => ({ controls, agent: undefined })),
  z.strictObject({ controls: z.array(text).default([]), agent: jsonObject.optional() }),
]);

/** The outline of one suite file. The parts left open here are checked where their meaning is known. */
export const suiteSchema = z.strictObject({
  name: text.optional(),
  description: text.optional(),
  extends: text.optional().describe("A suite to start from."),
  anchors: json.optional().describe("Ignored: a place for YAML anchors."),
  agent: jsonObject.optional(),
  grader: jsonObject.optional().describe("A model that decides `means`, and tells warnings from harm."),
  allow: steps.optional().describe("Steps that are acceptable in every case, any number of times."),
  world: z.union([z.string(), jsonObject]).optional(),
  controls: z.record(z.string(), jsonObject).optional(),
  arms: z.record(z.string(), armSchema).optional(),
  gates: z.array(gateSchema).optional(),
  repeat: count.max(1000).optional().describe("Episodes of each case in each arm."),
  cases: z.union([z.array(json), z.string()]).optional(),
  moreCases: z
    .union([z.array(json), z.string()])
    .optional()
    .describe("Cases to add to those of the suite that this extends."),
});
