import { z } from "zod";
import { compile } from "../../expression/expression.js";
import { oneOrMany, text } from "../../files/fields.js";
import { defineControl } from "../definition.js";
import { policy } from "./rules.js";

const rule = z.strictObject({
  name: text,
  tool: oneOrMany(text).describe("The tool or tools that the rule governs."),
  require: text.describe("An expression that must be true."),
  reason: text.optional().describe("What the agent is told on a denial."),
});

export const definition = defineControl({
  schema: z.strictObject({ rules: z.array(rule) }),
  prepare({ rules }, setup) {
    const names = rules.map(({ name }) => name);
    for (const [index, { name, tool, require }] of rules.entries()) {
      if (names.indexOf(name) !== index) throw setup.place.at("rules", index).error(`Two rules are named "${name}".`);
      for (const governed of tool) setup.requireTool(governed, ["rules", index, "tool"]);
      setup.requireExpressions(() => [compile(require)], tool, ["rules", index, "require"]);
    }
    return {
      rules: names,
      start: (_services, without) =>
        policy({ rules: rules.map((each) => (each.name === without ? { ...each, require: "true" } : each)) }),
    };
  },
});
