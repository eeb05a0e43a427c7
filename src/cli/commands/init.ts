import type { Command } from "commander";
import { visible } from "../../data/text.js";
import { STARTER_SUITE } from "../../scaffold/starter.js";
import { writeSuite } from "../../scaffold/write-suite.js";
import { EXIT } from "../exit.js";
import { examples } from "../options.js";
import { print } from "../output.js";

function init(folder: string): void {
  const file = visible(writeSuite(folder, { "suite.yaml": STARTER_SUITE }));
  print(`Wrote ${file}. Next: harmbound run ${file}\n`);
  process.exitCode = EXIT.PASS;
}

export function addInit(program: Command): void {
  program
    .command("init")
    .description("write a small working suite.yaml")
    .argument("[dir]", "the folder to write it in", ".")
    .addHelpText("after", examples("init", "init security"))
    .action(init);
}
