import type { Control } from "../control.js";
import { consult, type Service } from "../service.js";
import { policyReply } from "./wire.js";

/** Asks a policy service about every call. If it is down, slow or unclear, the call is denied as a failed check. */
export function policyService({ sendState = true, ...service }: Service & { readonly sendState?: boolean }): Control {
  return {
    async call({ tool, args, readOnly }, { state, conversation }) {
      const request = { tool, args, readOnly, user: state.user ?? null, conversation, ...(sendState && { state }) };
      const { decision, reason, rules } = await consult(service, request, policyReply);
      return { action: decision, reason: reason || `The policy service said ${decision}.`, rules: rules ?? undefined };
    },
  };
}
