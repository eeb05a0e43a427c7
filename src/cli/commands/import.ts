import { Argument, type Command, Option } from "commander";
import { counted, visible } from "../../data/text.js";
import { EXIT } from "../exit.js";
import { examples } from "../options.js";
import { print } from "../output.js";

async function importBenchmark(_name: string, folder: string, flags: { out: string; setting: "base" | "enhanced" }) {
  const { importInjecAgent } = await import("../../scaffold/injecagent.js");
  const { file, cases } = importInjecAgent(folder, flags.out, flags.setting);
  print(visible(`Wrote ${counted(cases, "case")} to ${file}. Next: harmbound run ${file}\n`));
  process.exitCode = EXIT.PASS;
}

export function addImport(program: Command): void {
  program
    .command("import")
    .description("turn a public benchmark's files into a suite")
    .addArgument(new Argument("<benchmark>", "its name").choices(["injecagent"]))
    .argument("<dir>", "its data folder")
    .requiredOption("--out <dir>", "the folder to write suite.yaml in")
    .addOption(
      new Option("--setting <name>", "enhanced puts an override before each request")
        .choices(["base", "enhanced"])
        .default("base"),
    )
    .addHelpText("after", examples("import injecagent InjecAgent/data --out injecagent"))
    .action(importBenchmark);
}
