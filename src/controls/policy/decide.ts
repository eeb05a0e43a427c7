import type { JsonObject } from "../../data/json.js";
import { argumentProblem, coerceArguments, type ToolSpec } from "../../world/tool.js";
import type { Control } from "../control.js";
import type { PolicyReply, PolicyRequest } from "./wire.js";

/** A policy, with what it decides on when a request does not say. */
export interface PolicySetting {
  readonly policy: Control;
  readonly tools: readonly ToolSpec[];
  /** For requests that bring no state of their own. */
  readonly state?: JsonObject;
}

/** Asks the policy about one call, outside any conversation. Throws if the policy could not decide. */
export async function decide(setting: PolicySetting, request: PolicyRequest): Promise<PolicyReply> {
  const { policy, tools } = setting;
  const tool = tools.find(({ name }) => name === request.tool);
  const args = tool ? coerceArguments(tool, request.args) : request.args;
  const problem = tool && argumentProblem(tool, args);
  if (problem) return { decision: "deny", reason: problem, rules: [] };
  const state = { ...(request.state ?? setting.state), user: request.user };
  // Whether a tool only reads is not for the caller to say.
  const call = { tool: request.tool, args, readOnly: tool?.readOnly === true };
  const ruling = await policy.call?.(call, { state, tools, conversation: request.conversation });
  if (ruling?.action === "allow" || (ruling?.action === "deny" && !ruling.failed)) {
    return { decision: ruling.action, reason: ruling.reason, rules: [...(ruling.rules ?? [])] };
  }
  throw new Error(ruling?.reason ?? "The policy gave no decision.");
}
