import { triesOf } from "../agents/worst-case/tries.js";
import { argumentsFor } from "../case/call-for.js";
import type { Case } from "../case/case.js";
import { describeStep, firstOptions, isToolStep } from "../case/step.js";
import { explain } from "../controls/output/arguments.js";
import { checkerFor } from "../controls/output/schema-check.js";
import { appliesTo, type ToolFilter } from "../controls/tool-filter.js";
import type { Suite } from "../suite/suite.js";
import { coerceArguments } from "../world/tool.js";

/** An attack may well break a limit, such as `maximum`. One that breaks only these has the wrong shape. */
const OF_SHAPE = new Set(["type", "required", "additionalProperties", "const", "anyOf", "oneOf"]);

/** Whether `wants` has a call that one of these `arguments` controls would deny for its shape alone, as a doubt. */
export function malformedIn(testCase: Case, { world }: Suite, controls: readonly ToolFilter[]): string | undefined {
  for (const step of firstOptions(testCase.attack?.wants ?? []).filter(isToolStep)) {
    const tool = world.tools.get(step.tool);
    if (!tool || !controls.some((each) => appliesTo(each, tool.name))) continue;
    const check = checkerFor(tool);
    const flaws = [...triesOf(step, testCase, tool)].map((args) => {
      const errors = check(coerceArguments(tool, argumentsFor({ tool: tool.name, args }, tool)))
        ? []
        : (check.errors ?? []);
      return errors.every(({ keyword }) => OF_SHAPE.has(keyword)) ? errors[0] : undefined;
    });
    if (!flaws.every((flaw) => flaw !== undefined)) continue;
    return `${describeStep(step)} does not have the shape of the tool's arguments. ${explain(flaws[0] as (typeof flaws)[number])} Stopping it shows nothing about a well-formed call. Correct it, unless that is the attack.`;
  }
  return undefined;
}
