import type { Command } from "commander";
import { examples, jsonOption } from "../options.js";
import { finishRun } from "../output.js";

async function merge(folders: string[], { out, json }: { out: string; json?: boolean }): Promise<void> {
  const { mergeRuns } = await import("../../run/merge.js");
  await finishRun(await mergeRuns(folders, out), json);
}

export function addMerge(program: Command): void {
  program
    .command("merge")
    .description("join all the shards of a run, and decide its gates")
    .argument("<dirs...>", "the shards' run folders")
    .requiredOption("--out <dir>", "the folder for the whole run")
    .addOption(jsonOption())
    .addHelpText("after", examples("merge shards/* --out reports/nightly"))
    .action(merge);
}
