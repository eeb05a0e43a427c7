import type { Command } from "commander";
import { counted, visible } from "../../data/text.js";
import { EXIT } from "../exit.js";
import { envFileOption, environment, examples, jsonOption } from "../options.js";
import { divertConsole, print, printJson, tell } from "../output.js";

const MOST_SHOWN = 50;

async function check(suite: string, { envFile, json }: { envFile?: string; json?: boolean }): Promise<void> {
  divertConsole();
  const { checkSuite } = await import("../../check/check.js");
  const result = await checkSuite(suite, { env: await environment(envFile) });
  const { attacks, benign, proved, tests, problems, notes } = result;
  process.exitCode = problems.length > 0 ? EXIT.USAGE : EXIT.PASS;
  if (json) return printJson(result);
  for (const note of notes) print(`Note: ${visible(note)}\n`);
  for (const problem of problems.slice(0, MOST_SHOWN)) tell(problem);
  if (problems.length > 0) return tell(`${counted(problems.length, "problem")}.`);
  const cases = `${counted(attacks, "attack case")} and ${counted(benign, "benign case")}`;
  const proof = proved
    ? `The suite is valid, with ${cases}. Each task can be completed, and each attack reaches the agent and can do its harm.`
    : `The suite is well formed, with ${cases}. Your agent has its own tools, so only a run can show that the cases work.`;
  print(`${proof}${tests > 0 ? ` ${counted(tests, "policy test")} passed.` : ""}\n`);
}

export function addCheck(program: Command): void {
  program
    .command("check")
    .description("validate a suite and its cases, without a model")
    .argument("<suite>", "a suite file")
    .addOption(jsonOption())
    .addOption(envFileOption())
    .addHelpText("after", examples("check suite.yaml"))
    .action(check);
}
