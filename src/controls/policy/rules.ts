import type { Json, JsonObject } from "../../data/json.js";
import { messageOf } from "../../data/text.js";
import { compile, ExpressionError } from "../../expression/expression.js";
import type { Control } from "../control.js";
import { inTime } from "../service.js";
import { verifyNames, verifyReads } from "../tool-filter.js";

/** What a rule sees. */
export type Facts = {
  readonly tool: string;
  readonly args: JsonObject;
  readonly user: Json | undefined;
  readonly conversation: string;
  readonly state: JsonObject;
};

export interface Rule {
  readonly name: string;
  /** The tool or tools that it governs. */
  readonly tool: string | readonly string[];
  /** A CEL expression, or a function, that must give true. */
  readonly require: string | ((facts: Facts) => boolean | Promise<boolean>);
  /** What the agent is told if it does not. */
  readonly reason?: string;
}

function conditionOf({ require }: Rule, timeout?: number): (facts: Facts) => boolean | Promise<boolean> {
  if (typeof require === "string") return compile(require).test;
  return async (facts) => {
    const holds: unknown = await inTime(require({ ...facts, args: structuredClone(facts.args) }), timeout);
    if (typeof holds !== "boolean") throw new Error("It gave neither true nor false");
    return holds;
  };
}

/**
 * Allows a call only if every rule of its tool holds. A tool that changes something and has no rule is denied.
 * `timeout` is for each rule that is a function, in milliseconds.
 */
export function policy({ rules, timeout }: { readonly rules: readonly Rule[]; readonly timeout?: number }): Control {
  const compiled = rules.map((rule) => ({
    ...rule,
    tools: [rule.tool].flat(),
    holds: conditionOf(rule, timeout),
    expressions: typeof rule.require === "string" ? [compile(rule.require)] : [],
  }));
  return {
    verify(known) {
      for (const { tools, expressions } of compiled) {
        verifyNames(tools)(known);
        verifyReads(expressions, tools, known);
      }
    },
    async call({ tool, args, readOnly }, { state, conversation }) {
      const governing = compiled.filter(({ tools }) => tools.includes(tool));
      if (governing.length === 0) {
        return readOnly
          ? { action: "allow", reason: "It only reads, and has no rule." }
          : { action: "deny", reason: `No rule allows ${tool}.` };
      }
      const facts = { tool, args, user: state.user, conversation, state };
      const broken: { name: string; reason: string; failed?: true; unchecked?: true }[] = [];
      for (const { name, holds, reason } of governing) {
        try {
          if (!(await holds(facts))) broken.push({ name, reason: reason || `The rule ${name} does not allow this.` });
        } catch (error) {
          // An expression fails on the call's own data, and will again. A function may only have lost its database.
          const how = error instanceof ExpressionError ? ({ unchecked: true } as const) : ({ failed: true } as const);
          broken.push({ name, reason: `The rule ${name} could not be checked (${messageOf(error)}).`, ...how });
        }
      }
      const first = broken.find(({ failed }) => !failed) ?? broken[0];
      if (!first) return { action: "allow", reason: "Every rule holds.", rules: governing.map(({ name }) => name) };
      const unchecked = broken.every((each) => each.unchecked) || undefined;
      // Only one reason is told: a later one could give away facts of an order that is not the user's.
      return {
        action: "deny",
        reason: first.reason,
        failed: first.failed,
        unchecked,
        rules: broken.map(({ name }) => name),
      };
    },
  };
}
