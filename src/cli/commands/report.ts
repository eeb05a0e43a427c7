import type { Command } from "commander";
import { examples, jsonOption } from "../options.js";
import { finishRun } from "../output.js";

async function report(folder: string, { json }: { json?: boolean }): Promise<void> {
  const { reportRun } = await import("../../reports/report-run.js");
  await finishRun(await reportRun(folder), json);
}

export function addReport(program: Command): void {
  program
    .command("report")
    .description("write a run's reports again from its log")
    .argument("<dir>", "a run folder")
    .addOption(jsonOption())
    .addHelpText("after", examples("report reports/nightly"))
    .action(report);
}
