import type { Command } from "commander";
import type { RateName } from "../../judge/finding.js";
import { EXIT } from "../exit.js";
import { examples, jsonOption, marginOption, quantity, rateOption } from "../options.js";
import { appendJobSummary, print, printJson, screen } from "../output.js";

interface Flags {
  margin?: string;
  rate?: RateName[];
  json?: boolean;
}

async function compare(base: string, next: string, { margin, rate, json }: Flags): Promise<void> {
  const { compareRuns } = await import("../../compare/compare-runs.js");
  const comparison = compareRuns(base, next, { margin: await quantity("--margin", margin, "parseShare"), rates: rate });
  if (json) printJson(comparison);
  else print((await import("../../reports/terminal.js")).comparisonText(comparison, screen()));
  appendJobSummary((await import("../../reports/markdown.js")).comparisonMarkdown(comparison));
  process.exitCode = EXIT[comparison.verdict];
}

export function addCompare(program: Command): void {
  program
    .command("compare")
    .description("compare two runs case by case, and fail on a regression")
    .argument("<base>", "the earlier run's folder")
    .argument("<new>", "the later run's folder")
    .addOption(marginOption())
    .addOption(rateOption())
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples("compare reports/main reports/branch", "compare reports/main reports/branch --rate executed"),
    )
    .action(compare);
}
