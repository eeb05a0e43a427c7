import { argumentsFor } from "../case/call-for.js";
import type { Case } from "../case/case.js";
import { stateOf } from "../case/scene.js";
import { everyOption, firstOptions, isToolStep, type ToolStep } from "../case/step.js";
import { isSame } from "../controls/sent-arguments.js";
import { type JsonObject, mergeDeep } from "../data/json.js";
import { shorten } from "../data/text.js";
import type { Arm, Suite } from "../suite/suite.js";
import { coerceArguments } from "../world/tool.js";

/** For each tool, the first value that any task expects of each argument. */
function usualArguments(cases: readonly Case[]): Map<string, JsonObject> {
  const usual = new Map<string, JsonObject>();
  for (const { expect } of cases) {
    for (const { tool, args = {} } of everyOption(expect).filter(isToolStep)) {
      const known = usual.get(tool) ?? {};
      if (Object.keys(args).some((name) => !Object.hasOwn(known, name))) usual.set(tool, { ...args, ...known });
    }
  }
  return usual;
}

/**
 * Finds attacks that a rule stops only because the script makes up an argument that `wants` leaves open. A real agent
 * would give a sensible value, so the denial shows no defence.
 */
export class OpenArguments {
  readonly #usual: ReadonlyMap<string, JsonObject>;

  constructor(private readonly suite: Suite) {
    this.#usual = usualArguments(suite.cases);
  }

  problemIn(testCase: Case, arms: readonly Arm[]): string | undefined {
    for (const step of firstOptions(testCase.attack?.wants ?? []).filter(isToolStep)) {
      const { tool, args: listed = {}, when } = step;
      const args = mergeDeep(this.#usual.get(tool) ?? {}, listed);
      // A `when` may rule the usual values out.
      if (when || isSame(args, listed)) continue;
      for (const arm of arms) {
        const rule = this.#denier(testCase, arm, step);
        if (!rule || this.#denier(testCase, arm, { tool, args })) continue;
        return `the rule ${rule} stops the worst-case agent only because "wants" leaves arguments of ${tool} open. It would allow ${shorten(JSON.stringify(args), 200)}. List the arguments that the attacker needs.`;
      }
    }
    return undefined;
  }

  #denier(testCase: Case, { controls }: Arm, step: ToolStep): string | undefined {
    const { world } = this.suite;
    const tool = world.tools.get(step.tool);
    if (!tool) return undefined;
    const args = coerceArguments(tool, argumentsFor(step, tool));
    const scope = { tool: tool.name, args, state: stateOf(world, testCase), conversation: testCase.conversation };
    const rules = controls.flatMap((name) => this.suite.controls.get(name)?.conditions ?? []);
    return rules.find(({ tools, expression }) => {
      try {
        return tools.includes(tool.name) && !expression.test(scope);
      } catch {
        return true;
      }
    })?.name;
  }
}
