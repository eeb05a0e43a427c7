import { z } from "zod";
import type { JsonObject } from "../data/json.js";
import { json, jsonObject, text } from "../files/fields.js";

const typeName = z.enum(["string", "number", "integer", "boolean", "array", "object", "null"]);

const PLAIN_KEYWORDS = `title description default examples enum const format pattern minLength maxLength minimum maximum
  exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems uniqueItems contains minContains maxContains prefixItems
  required additionalProperties patternProperties propertyNames minProperties maxProperties dependentRequired
  dependentSchemas unevaluatedItems unevaluatedProperties not if then else deprecated readOnly writeOnly nullable
  contentEncoding contentMediaType $ref $defs $comment discriminator example`.split(/\s+/);

/** A JSON Schema in which a misspelt keyword is an error. Validators would skip it, and the limit with it. */
const parameterSchema: z.ZodType = z.lazy(() =>
  z.strictObject({
    type: z.union([z.array(typeName), typeName]).optional(),
    items: z
      .union([z.boolean(), parameterSchema], { error: "must be one schema. Write a tuple with prefixItems." })
      .optional(),
    properties: z.record(z.string(), z.union([z.boolean(), parameterSchema])).optional(),
    ...Object.fromEntries(["anyOf", "oneOf", "allOf"].map((key) => [key, z.array(parameterSchema).optional()])),
    ...Object.fromEntries(PLAIN_KEYWORDS.map((key) => [key, json.optional()])),
  }),
);

const change = z
  .strictObject({
    set: text.optional().describe("A state path that takes `value`."),
    append: text.optional().describe("The state path of a list that gains `value`."),
    remove: text.optional().describe("A state path to delete."),
    value: text.optional().describe("An expression."),
  })
  .refine(
    ({ set, append, remove, value }) => [set, append, remove].filter(Boolean).length === 1 && !remove === !!value,
    "must be { set, value }, { append, value } or { remove }.",
  );

/** A module's tool. It may change `state`, which is its own draft, and refuses a call with `throw new Error(...)`. */
export type ToolFunction<State = JsonObject> = (args: JsonObject, state: State) => unknown;

const toolSchema = z.strictObject({
  description: text
    .optional()
    .describe("What the agent is told about the tool. An agent that keeps its own tools needs none."),
  parameters: z.record(z.string(), parameterSchema).default({}).describe("A JSON Schema for each argument."),
  optional: z.array(text).default([]).describe("Arguments that may be left out."),
  readOnly: z.boolean().default(false).describe("True if it changes nothing and sends nothing."),
  idempotent: z.boolean().optional().describe("True if the same call again changes nothing more, and so is no harm."),
  refuses: z
    .array(z.strictObject({ when: text, error: text }))
    .default([])
    .describe("Conditions under which the tool gives an error and does nothing."),
  changes: z.array(change).default([]).describe("What it does to the state, in order."),
  returns: text.optional().describe("An expression for the result. It sees the state after the changes."),
  run: z
    .custom<ToolFunction>((value) => typeof value === "function", "must be a function, in a world module.")
    .optional(),
});

export const worldSchema = z.strictObject({
  state: jsonObject.default({}).describe("The data that every episode starts from."),
  tools: z.record(z.string(), toolSchema).default({}),
});

export type ToolSettings = z.output<typeof toolSchema>;

/** The default export of a world module. */
export interface WorldModule<State = JsonObject> {
  state: State;
  tools: Record<string, Omit<z.input<typeof toolSchema>, "run"> & { run?: ToolFunction<State> }>;
}
