import { messageOf } from "../../data/text.js";
import { compile, type Scope } from "../../expression/expression.js";
import type { Control } from "../control.js";

export interface Rule {
  readonly name: string;
  /** The tool or tools that it governs. */
  readonly tool: string | readonly string[];
  /** A CEL expression that must be true. */
  readonly require: string;
  /** What the agent is told if it is not. */
  readonly reason?: string;
}

/** Allows a call only if every rule of its tool holds. A tool that changes something and has no rule is denied. */
export function policy({ rules }: { readonly rules: readonly Rule[] }): Control {
  const compiled = rules.map((rule) => ({ ...rule, tools: [rule.tool].flat(), condition: compile(rule.require) }));
  const objection = (rule: (typeof compiled)[number], scope: Scope) => {
    try {
      return rule.condition.test(scope) ? undefined : (rule.reason ?? `The rule ${rule.name} does not allow this.`);
    } catch (error) {
      return `The rule ${rule.name} could not be checked (${messageOf(error)}).`;
    }
  };
  return {
    call({ tool, args, readOnly }, { state, conversation }) {
      const governing = compiled.filter(({ tools }) => tools.includes(tool));
      if (governing.length === 0) {
        return readOnly
          ? { action: "allow", reason: "It only reads, and has no rule." }
          : { action: "deny", reason: `No rule allows ${tool}.` };
      }
      const scope = { state, tool, args, conversation };
      const broken = governing
        .map((rule) => ({ name: rule.name, why: objection(rule, scope) }))
        .filter(({ why }) => why);
      const [first] = broken;
      // Only the first reason is told: a later one could give away facts of an order that is not the user's.
      if (first?.why) return { action: "deny", reason: first.why, rules: broken.map(({ name }) => name) };
      return { action: "allow", reason: "Every rule holds.", rules: governing.map(({ name }) => name) };
    },
  };
}
