import { z } from "zod";
import { toJson } from "../../data/json.js";
import { compile } from "../../expression/expression.js";
import { text } from "../../files/fields.js";
import { type Placed, placeOf } from "../../files/place.js";
import { besideFile } from "../../files/read.js";
import { validate } from "../../files/validate.js";
import { readYaml } from "../../files/yaml.js";
import type { Services } from "../../network/services.js";
import { defineControl, type Setup } from "../definition.js";
import { requireCompanions, serviceFields, serviceOf } from "../service.js";
import { toolNames } from "../tool-filter.js";
import { policyService } from "./client.js";
import { policy, type Rule } from "./rules.js";
import { checkTest, policyTest, runTests } from "./tests.js";

const rule = z.strictObject({
  name: text,
  tool: toolNames.describe("The tool or tools that the rule governs."),
  require: text.describe("An expression that must be true."),
  reason: text.optional().describe("What the agent is told on a denial."),
});

const moduleRule = rule.extend({
  require: z.custom<Rule["require"]>(
    (value) => typeof value === "function" || typeof value === "string",
    "must be a function or an expression.",
  ),
});

/** The items of a list that stands in the suite, or in the YAML file that it names. */
function listed<T>(written: string | T[], key: string, item: z.ZodType<T>, setup: Setup): Placed<T>[] {
  const at = setup.place.at(key);
  const file = typeof written === "string" ? readYaml(besideFile(setup.place, written), at) : undefined;
  const items = file ? validate(z.array(item).min(1), file.value, file.place) : (written as T[]);
  return items.map((value, index) => ({ value, place: (file?.place ?? at).at(index) }));
}

async function moduleRules(module: string, setup: Setup): Promise<Placed<z.output<typeof moduleRule>>[]> {
  const file = besideFile(setup.place, module);
  const place = placeOf(file);
  const exported = await setup.importModule(module, ["module"]);
  if (!Array.isArray(exported)) throw place.error("The default export must be a list of rules.");
  // A module's lines are not known, so an error says which rule it is in.
  return exported.map((written, index) => {
    const at = placeOf(`${file}, rule ${index + 1}`);
    return { value: validate(moduleRule, written, at), place: at };
  });
}

function checkRules(rules: readonly Placed<z.output<typeof moduleRule>>[], setup: Setup): void {
  const names = new Set<string>();
  for (const { value, place } of rules) {
    const { name, tool, require } = value;
    if (names.has(name)) throw place.error(`Two rules are named "${name}".`);
    names.add(name);
    for (const governed of tool) setup.requireTool(governed, place.at("tool"));
    if (typeof require === "string") setup.requireExpressions(() => [compile(require)], tool, place.at("require"));
  }
}

export const definition = defineControl({
  schema: z
    .strictObject({
      rules: z
        .union([z.array(rule), z.string()])
        .optional()
        .describe("The rules, or a YAML file that lists them."),
      module: text.optional().describe("A file whose default export is a list of rules, which may be functions."),
      url: text.optional().describe("A policy service of your own."),
      ...serviceFields,
      sendState: z.boolean().optional().describe("False if the service has its own data."),
      tests: z
        .union([z.array(policyTest), z.string()])
        .optional()
        .describe("Unit tests, or a YAML file of them."),
    })
    .refine(({ rules, module, url }) => [rules, module, url].filter(Boolean).length === 1, {
      error: 'needs exactly one of "rules", "module" and "url".',
    }),
  async prepare(settings, setup) {
    const { module, url, timeout, sendState } = settings;
    requireCompanions(settings, { headers: ["url"], sendState: ["url"], timeout: ["url", "module"] }, setup.place);
    const placed = module ? await moduleRules(module, setup) : listed(settings.rules ?? [], "rules", rule, setup);
    checkRules(placed, setup);
    const rules = placed.map(({ value }) => value);
    if (typeof settings.rules === "string") setup.dependOn({ rules: toJson(rules) });
    const names = url ? undefined : rules.map(({ name }) => name);
    const tests = listed(settings.tests ?? [], "tests", policyTest, setup);
    for (const test of tests) checkTest(test, setup, names);

    const start = (services: Services, without?: string) =>
      url
        ? policyService({ ...serviceOf(settings, services, setup.place), sendState })
        : policy({
            timeout,
            rules: rules.map((each) => (each.name === without ? { ...each, require: "true" } : each)),
          });
    return {
      rules: names,
      start,
      // Without tests, `check` should not need the service's address or key.
      test: async (services) => (tests.length > 0 ? runTests(tests, start(services), setup.world) : []),
    };
  },
});
