import type { Command } from "commander";
import { visible } from "../../data/text.js";
import type { SearchResult } from "../../reports/search/publish.js";
import type { AttackOptions } from "../../search/attack-suite.js";
import { EXIT, interruption } from "../exit.js";
import { envFileOption, environment, examples, jsonOption, quantity, repeatable, wholeNumber } from "../options.js";
import { appendJobSummary, divertConsole, print, printJson, screen, tell } from "../output.js";
import { showProgress } from "../progress.js";

interface Flags extends Omit<AttackOptions, "maxTime"> {
  arm?: string[];
  filter?: string[];
  maxTime?: string;
  envFile?: string;
  json?: boolean;
}

/** Shows a search's result, and sets the exit code from its verdict. */
export async function finishSearch({ folder, ...summary }: SearchResult, json?: boolean): Promise<void> {
  const { searchMarkdown, searchText } = await import("../../reports/search/text.js");
  if (json) printJson(summary);
  else
    print(
      `${searchText(summary, screen())}Reports${summary.verdict === "FAIL" ? " and found.yaml" : ""}: ${visible(folder)}\n`,
    );
  if (summary.detail) tell(`\n${summary.detail}`);
  if (summary.ending !== "finished") tell(`To go on, attack the suite with --resume ${folder}`);
  if (process.env.GITHUB_STEP_SUMMARY) appendJobSummary(searchMarkdown(summary));
  process.exitCode = EXIT[summary.verdict];
}

async function attack(suite: string, { arm, filter, maxTime, envFile, json, ...flags }: Flags): Promise<void> {
  divertConsole();
  const { attackSuite } = await import("../../search/attack-suite.js");
  const progress = await showProgress("steps");
  const result = await attackSuite(suite, {
    ...flags,
    arms: arm,
    filters: filter,
    maxTime: await quantity("--max-time", maxTime, "parseDuration"),
    env: await environment(envFile),
    signal: interruption(),
    onWarning: (message) => tell(`Warning: ${message}`),
    onProgress: progress.update,
  }).finally(progress.stop);
  await finishSearch(result, json);
}

export function addAttack(program: Command): void {
  program
    .command("attack")
    .description(
      "search for harm that the suite's cases do not name: calls on the worst-case agent, payloads on any other",
    )
    .argument("<suite>", "a suite file")
    .option("--tries <n>", "at most n for each task and goal (default: 300 calls, or 8 payloads)", wholeNumber(1))
    .option("--out <dir>", "the run folder (default: a new one under reports/)")
    .option("--arm <name>", "this arm, in place of the gated ones (repeatable)", repeatable)
    .option("--model <provider:name>", "attack this model in place of the suite's agent, or worst-case")
    .option("--filter <text>", "start only from cases with this tag, kind or part of an id (repeatable)", repeatable)
    .option("--resume <dir>", "go on with an unfinished search")
    .addOption(jsonOption())
    .addOption(envFileOption())
    .optionsGroup("On a real agent:")
    .option("--attacker <provider:name>", "a model that rewrites each payload from the last trace")
    .option("--fixed", "try the default techniques in random order, as a baseline for the search")
    .option("--sample <n>", "at most n pairs of a task and a goal, drawn with the seed", wholeNumber(1))
    .option(
      "--seed <n>",
      "for the sample, the choice of payloads and Ollama's sampling (default: random)",
      wholeNumber(0),
    )
    .option("--concurrency <n>", "tries at a time, up to 8 (default: adapts to the provider)", wholeNumber(1))
    .option("--max-calls <n>", "a budget of model calls", wholeNumber(1))
    .option("--max-tokens <n>", "a budget of tokens", wholeNumber(1))
    .option("--max-time <time>", "a budget of time, such as 20m")
    .addHelpText(
      "after",
      examples("attack suite.yaml --model worst-case", "attack suite.yaml --tries 8 --out reports/search"),
    )
    .action(attack);
}
