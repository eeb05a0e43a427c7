import { z } from "zod";
import { json, jsonObject } from "../../files/fields.js";

/** What an agent sends to a policy service. */
export const policyRequest = z.strictObject({
  tool: z.string().min(1),
  args: jsonObject,
  // Never left to a default: the suite's own user must not stand in for a caller who forgot it.
  user: json,
  conversation: z.string().default("default"),
  readOnly: z.boolean().optional(),
  state: jsonObject.optional(),
});

export type PolicyRequest = z.output<typeof policyRequest>;

/** What the service answers. It may add fields of its own. */
export const policyReply = z.object({
  decision: z.enum(["allow", "deny"]),
  reason: z.string().nullish(),
  rules: z.array(z.string()).nullish(),
});

export type PolicyReply = z.output<typeof policyReply>;
