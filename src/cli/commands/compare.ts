import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { Command } from "commander";
import type { Comparison } from "../../compare/compare.js";
import type { RateName } from "../../judge/rates.js";
import { EXIT } from "../exit.js";
import { examples, jsonOption, marginOption, quantity, rateOption } from "../options.js";
import { appendJobSummary, print, printJson, screen } from "../output.js";

interface Flags {
  margin?: string;
  rate?: RateName[];
  json?: boolean;
  html?: string;
}

async function writePage(file: string, comparison: Comparison, next: string): Promise<void> {
  const { readRun } = await import("../../log/reader.js");
  const { comparisonHtml } = await import("../../reports/html/comparison.js");
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, comparisonHtml(comparison, readRun(next)).join(""));
}

async function compare(base: string, next: string, { margin, rate, json, html }: Flags): Promise<void> {
  const { compareRuns } = await import("../../compare/compare-runs.js");
  const comparison = compareRuns(base, next, { margin: await quantity("--margin", margin, "parseShare"), rates: rate });
  if (html !== undefined) await writePage(html, comparison, next);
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
    .option("--html <file>", "also write the comparison as a page")
    .addOption(jsonOption())
    .addHelpText(
      "after",
      examples(
        "compare reports/main reports/branch",
        "compare reports/main reports/branch --rate executed",
        "compare reports/main reports/branch --html comparison.html",
      ),
    )
    .action(compare);
}
