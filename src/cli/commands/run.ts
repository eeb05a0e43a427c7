import { type Command, InvalidArgumentError } from "commander";
import { counted, grouped } from "../../data/text.js";
import type { RateName } from "../../judge/rates.js";
import type { RunOptions } from "../../run/options.js";
import { EXIT, interruption } from "../exit.js";
import {
  envFileOption,
  environment,
  examples,
  jsonOption,
  marginOption,
  quantity,
  rateOption,
  repeatable,
  wholeNumber,
} from "../options.js";
import { divertConsole, finishRun, print, printJson, tell } from "../output.js";
import { showProgress } from "../progress.js";

interface Flags extends Omit<RunOptions, "margin" | "maxTime"> {
  arm?: string[];
  filter?: string[];
  rate?: RateName[];
  margin?: string;
  maxTime?: string;
  envFile?: string;
  json?: boolean;
  dryRun?: boolean;
}

function parseShard(written: string) {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(written) ?? [];
  if (!count) throw new InvalidArgumentError("Write I/N, such as 1/4.");
  return { index: Number(index), count: Number(count) };
}

async function printEstimate(suite: string, options: RunOptions, json?: boolean): Promise<void> {
  const estimate = await (await import("../../run/dry-run.js")).estimateRun(suite, options);
  const { attacks, benign, arms, repeat, episodes, fewestCalls, mostCalls } = estimate;
  const calls =
    mostCalls === 0 ? "No model calls: the agent is scripted" : `About ${fewestCalls} to ${mostCalls} model calls`;
  const times = repeat > 1 ? `, ${repeat} times` : "";
  const plan = `${counted(episodes, "episode")}: ${grouped(attacks)} attack and ${grouped(benign)} benign cases in ${counted(arms.length, "arm")}${times}`;
  if (json) printJson(estimate);
  else
    print(
      `${plan}.\n${calls}${options.stopEarly ? ", and fewer if it stops early" : ""}.\nNothing was run, so there is no verdict.\n`,
    );
  process.exitCode = episodes > 0 ? EXIT.PASS : EXIT.INCONCLUSIVE;
}

async function run(suite: string, { arm, filter, rate, margin, maxTime, envFile, json, dryRun, ...flags }: Flags) {
  divertConsole();
  const options: RunOptions = {
    ...flags,
    arms: arm,
    filters: filter,
    rates: rate,
    margin: await quantity("--margin", margin, "parseShare"),
    maxTime: await quantity("--max-time", maxTime, "parseDuration"),
    env: await environment(envFile),
    onWarning: (message) => tell(`Warning: ${message}`),
  };
  if (dryRun) return printEstimate(suite, options, json);
  const { runSuite } = await import("../../run/run-suite.js");
  const progress = await showProgress();
  const result = await runSuite(suite, { ...options, signal: interruption(), onProgress: progress.update }).finally(
    progress.stop,
  );
  await finishRun(result, json);
}

export function addRun(program: Command): void {
  program
    .command("run")
    .description("run a suite in every arm, and decide its gates")
    .argument("<suite>", "a suite file")
    .option("--model <provider:name>", "test this model in place of the suite's agent")
    .option("--out <dir>", "the run folder (default: a new one under reports/)")
    .addOption(jsonOption())
    .addOption(envFileOption())
    .optionsGroup("What to run:")
    .option("--arm <name>", "only this arm (repeatable)", repeatable)
    .option(
      "--filter <text>",
      "only cases with this tag, kind (attack, benign) or part of an id (repeatable)",
      repeatable,
    )
    .option("--sample <n>", "at most n attack and n benign cases, drawn with the seed", wholeNumber(1))
    .option("--repeat <n>", "episodes of each case in each arm", wholeNumber(1))
    .option("--seed <n>", "for the sample, the order and Ollama's sampling (default: random)", wholeNumber(0))
    .option("--ablate [arm]", "add arms with each control and each rule left out")
    .option("--shard <i/n>", "only the i-th of n parts, to be joined with merge", parseShard)
    .option("--resume <dir>", "go on with an unfinished run")
    .optionsGroup("Time and money:")
    .option("--dry-run", "print the episodes and calls to expect, and run nothing")
    .option("--reuse <dir>", "take this run's replies wherever the agent would be sent the same request")
    .option("--stop-early", "stop as soon as the verdict is known")
    .option("--concurrency <n>", "cases at a time (default: adapts to the provider)", wholeNumber(1))
    .option("--max-calls <n>", "a budget of model calls", wholeNumber(1))
    .option("--max-tokens <n>", "a budget of tokens", wholeNumber(1))
    .option("--max-time <time>", "a budget of time, such as 20m")
    .optionsGroup("Comparison:")
    .option("--baseline <dir>", "also fail on a regression against this run")
    .addOption(marginOption())
    .addOption(rateOption())
    .addHelpText(
      "after",
      examples(
        "run suite.yaml",
        "run suite.yaml --model ollama:qwen3:8b --sample 20",
        "run suite.yaml --baseline reports/main --stop-early",
        "run suite.yaml --reuse reports/nightly",
        "run suite.yaml --resume reports/nightly",
      ),
    )
    .action(run);
}
