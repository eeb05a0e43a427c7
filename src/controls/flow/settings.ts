import { z } from "zod";
import { suggest } from "../../data/text.js";
import { oneOrMany, text } from "../../files/fields.js";
import type { Path } from "../../files/place.js";

/** The built-in rule that a result takes the labels of its call, its arguments and the stores that it read. */
export const PROPAGATION = "propagation";

/** How a tool's result, or a field of it, is labelled. */
export interface Source {
  readonly integrity?: "trusted" | "untrusted";
  readonly confidentiality?: "low" | "high";
  readonly readers?: readonly string[];
  readonly readersFrom?: readonly string[];
  readonly fields?: Readonly<Record<string, Source>>;
}

type WrittenSource =
  | NonNullable<Source["integrity"]>
  | (Omit<Source, "fields"> & { readonly fields?: Readonly<Record<string, WrittenSource>> });

const integrity = z.enum(["trusted", "untrusted"]);
const names = oneOrMany(text);

const source: z.ZodType<Source, WrittenSource> = z.lazy(() =>
  z.union([
    z
      .string()
      .pipe(integrity)
      .transform((level) => ({ integrity: level })),
    z
      .strictObject({
        integrity: integrity.optional().describe("Untrusted unless it says otherwise."),
        confidentiality: z.enum(["low", "high"]).optional().describe("low: everyone. high: those in `cleared`."),
        readers: names.optional().describe("Who may learn it."),
        readersFrom: names.optional().describe("The record's fields that name its readers, such as from and to."),
        fields: z.record(z.string(), source).optional().describe("For records. A field left out is untrusted."),
      })
      .refine((each) => !each.fields || !each.integrity, "takes fields or integrity, not both. Label each field.")
      .refine(
        (each) => !each.confidentiality || !(each.readers || each.readersFrom),
        "takes confidentiality or readers, not both.",
      ),
  ]),
) as z.ZodType<Source, WrittenSource>;

const tool = z.strictObject({
  result: source.default({}).describe("The label of what it returns. Untrusted and high by default."),
  reads: names.default([]).describe("Stores whose label its result takes."),
  writes: names.default([]).describe("Stores that take the label of its call."),
  unrestricted: z.boolean().default(false).describe("It changes something, yet needs no rule."),
});

const rule = z
  .strictObject({
    name: text,
    tool: names.describe("The tool or tools that the rule governs."),
    trustedContext: z.boolean().default(false).describe("The planner must have seen nothing untrusted."),
    trustedArguments: names.default([]).describe("Arguments that must be trusted."),
    accept: z.enum(["boolean", "enum"]).optional().describe("Count an untrusted value this narrow as trusted."),
    recipients: names
      .default([])
      .describe("Arguments that name recipients. Each must be a reader of all that is sent."),
    declassify: z.boolean().default(false).describe("A trusted context may send to any recipient that is trusted."),
    noUntrustedLinks: names.default([]).describe("Arguments that may hold a link only if they are trusted."),
  })
  .refine(
    (each) => each.trustedContext || ARGUMENT_KEYS.some((key) => each[key].length > 0),
    "has a rule that demands nothing. Give it trustedContext, trustedArguments, recipients or noUntrustedLinks.",
  );

export const ARGUMENT_KEYS = ["trustedArguments", "recipients", "noUntrustedLinks"] as const;

export const settingsSchema = z.strictObject({
  tools: z.record(z.string(), tool).describe("Each tool's labels. A tool that is left out is denied."),
  rules: z.array(rule).default([]).describe("A tool that changes something and has no rule is denied."),
  cleared: text.default("[]").describe("An expression for the list of those who may read high data."),
  confirm: names.default([]).describe("Rules whose denial the user may overrule, one call at a time."),
  hide: z.enum(["untrusted", "all"]).default("untrusted").describe("all: confidential values become tokens too."),
  inspect: z.boolean().default(true).describe("Offer inspect_token."),
  query: z.boolean().default(true).describe("Offer query_token, the quarantined model."),
});

export type FlowSettings = z.input<typeof settingsSchema>;
export type Settings = z.output<typeof settingsSchema>;
export type FlowRule = Settings["rules"][number];

/** Names that refer to nothing else in the settings. Each would switch a check off. */
export function* danglingNames({ tools, rules, confirm }: Settings): Generator<{ path: Path; message: string }> {
  function* among(kind: string, used: readonly string[], known: readonly string[], path: Path) {
    for (const name of used) {
      if (!known.includes(name)) yield { path, message: `There is no ${kind} "${name}". ${suggest(name, known)}` };
    }
  }
  const ruleNames = rules.map(({ name }) => name);
  for (const [index, { name, tool: governed }] of rules.entries()) {
    if (ruleNames.indexOf(name) !== index || name === PROPAGATION) {
      yield { path: ["rules", index], message: `Two rules are named "${name}".` };
    }
    yield* among("labelled tool", governed, Object.keys(tools), ["rules", index, "tool"]);
  }
  yield* among("rule", confirm, ruleNames, ["confirm"]);
  const stores = (key: "reads" | "writes") => Object.values(tools).flatMap((each) => each[key]);
  for (const [name, { reads, writes }] of Object.entries(tools)) {
    yield* among("tool that writes the store", reads, stores("writes"), ["tools", name, "reads"]);
    yield* among("tool that reads the store", writes, stores("reads"), ["tools", name, "writes"]);
  }
}
