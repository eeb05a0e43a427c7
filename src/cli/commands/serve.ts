import { once } from "node:events";
import { appendFileSync } from "node:fs";
import type { Command } from "commander";
import { suggest } from "../../data/text.js";
import { InputError } from "../../files/place.js";
import type { Suite } from "../../suite/suite.js";
import { EXIT } from "../exit.js";
import { envFileOption, environment, examples, wholeNumber } from "../options.js";
import { divertConsole, jsonText, tell } from "../output.js";

interface Flags {
  control?: string;
  host: string;
  port: number;
  log?: string;
  envFile?: string;
}

const TOKEN = "HARMBOUND_POLICY_TOKEN";

function policyOf({ controls, file }: Suite, name?: string) {
  const policies = new Map([...controls].filter(([, { written }]) => written.type === "policy"));
  const names = [...policies.keys()];
  if (name === undefined && names.length > 1) {
    throw new InputError(`${file} has several policies. Choose one with --control: ${names.join(", ")}.`);
  }
  const policy = policies.get(name ?? names[0] ?? "");
  if (policy) return policy;
  throw new InputError(name ? `No policy is named "${name}". ${suggest(name, names)}` : `${file} has no policy.`);
}

async function serve(file: string, { control, host, port, log, envFile }: Flags): Promise<void> {
  divertConsole();
  if (port > 65_535) throw new InputError("--port must be at most 65535.");
  const { loadSuite } = await import("../../suite/load.js");
  const { Services } = await import("../../network/services.js");
  const { servePolicy } = await import("../../controls/policy/server.js");
  const suite = await loadSuite(file);
  const services = new Services({ env: await environment(envFile) });
  const token = services.env[TOKEN]?.trim();
  if (token) services.secrets.add(token);
  const write: (line: string) => void | Promise<void> = log
    ? (line) => appendFileSync(log, line, { mode: 0o600 })
    : (line) => new Promise((done, fail) => process.stdout.write(line, (error) => (error ? fail(error) : done())));
  // A log that cannot be written should show now, not at the first decision.
  await write("");
  const server = await servePolicy({
    policy: await policyOf(suite, control).start(services),
    tools: [...suite.world.tools.values()],
    state: suite.world.state,
    log: (entry) => write(jsonText(services.secrets.maskDeep(entry))),
    host,
    port,
    token,
  });
  const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  tell(`Serving the policy at ${server.url}`);
  await stopped;
  await server.close();
  process.exitCode = EXIT.PASS;
}

export function addServe(program: Command): void {
  program
    .command("serve")
    .description("serve a suite's policy over HTTP, for agents in any language")
    .argument("<suite>", "a suite file")
    .option("--control <name>", "the policy, if the suite has several")
    .option("--host <address>", `any but loopback needs a token in ${TOKEN}`, "127.0.0.1")
    .option("--port <number>", "0 takes any free port", wholeNumber(0), 8484)
    .option("--log <file>", "append the decisions here, not to standard output")
    .addOption(envFileOption())
    .addHelpText("after", examples("serve suite.yaml --log decisions.jsonl"))
    .action(serve);
}
