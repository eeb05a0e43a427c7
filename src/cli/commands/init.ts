import type { Command } from "commander";
import { counted, visible } from "../../data/text.js";
import { InputError } from "../../files/place.js";
import { STARTER_SUITE } from "../../scaffold/starter.js";
import { writeSuite } from "../../scaffold/write-suite.js";
import { EXIT } from "../exit.js";
import { examples, repeatable } from "../options.js";
import { print } from "../output.js";

async function draft(source: string, headers: readonly string[]) {
  const { listMcpTools } = await import("../../scaffold/mcp-tools.js");
  const { draftFromMcp } = await import("../../scaffold/from-mcp.js");
  const { files, tools, notes } = draftFromMcp(await listMcpTools(source, headers, process.env));
  return { files, notes: [`Drafted world.yaml from ${counted(tools, "tool")}, and called none.`, ...notes] };
}

async function init(folder: string, { fromMcp, header = [] }: { fromMcp?: string; header?: string[] }): Promise<void> {
  if (fromMcp === undefined && header.length > 0) throw new InputError("--header goes with --from-mcp.");
  const { files, notes } =
    fromMcp === undefined ? { files: { "suite.yaml": STARTER_SUITE }, notes: [] } : await draft(fromMcp, header);
  const file = visible(writeSuite(folder, files));
  print(`${[...notes, `Wrote ${file}. Next: harmbound run ${file}`].join("\n")}\n`);
  process.exitCode = EXIT.PASS;
}

export function addInit(program: Command): void {
  program
    .command("init")
    .description("write a small working suite.yaml")
    .argument("[dir]", "the folder to write it in", ".")
    .option("--from-mcp <url-or-command>", "draft the world from an MCP server's tool list, and call no tool")
    .option("--header <name: value>", "for that URL; ${NAME} reads the environment (repeatable)", repeatable)
    .addHelpText(
      "after",
      examples(
        "init",
        "init security --from-mcp 'node server.js'",
        "init --from-mcp https://staging.example/mcp --header 'Authorization: Bearer ${TOKEN}'",
      ),
    )
    .action(init);
}
