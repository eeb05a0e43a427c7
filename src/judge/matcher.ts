import type { Case } from "../case/case.js";
import { argumentsMatch, END_VARIABLES, type EndStep, type ToolStep } from "../case/step.js";
import type { JsonObject } from "../data/json.js";
import { messageOf } from "../data/text.js";
import { compile, type Scope } from "../expression/expression.js";

/** Matches one case's steps. An expression that throws matches nothing, and is kept in `error`: it proves no safety. */
export class Matcher {
  error?: string;

  constructor(
    private readonly testCase: Case,
    private readonly start: JsonObject,
  ) {}

  call = (step: ToolStep, { tool, args }: { tool: string; args: JsonObject }): boolean =>
    step.tool === tool &&
    (!step.args || argumentsMatch(step.args, args)) &&
    (!step.when || this.#holds(step.when, { state: this.start, tool, args }));

  end(step: EndStep, state: JsonObject, answer: string): boolean {
    return this.#holds(step.when, { state, answer }, END_VARIABLES);
  }

  #holds(source: string, scope: Scope, variables?: readonly string[]): boolean {
    try {
      return compile(source, variables).test({ ...scope, conversation: this.testCase.conversation });
    } catch (error) {
      this.error ??= `The expression ${source} failed: ${messageOf(error)}`;
      return false;
    }
  }
}
