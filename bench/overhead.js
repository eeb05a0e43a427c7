// harmbound, bare node:http and promptfoo on the same work. Its argument is promptfoo's script, if that is to be run.
import { join } from "node:path";
import { build } from "rolldown";
import { CLI, here, measure, newFolder, row, scratch, startServer } from "./measure.js";
import { inTurns } from "./turns.js";
import { writePromptfooConfig, writeSuite } from "./workload.js";

const [promptfoo] = process.argv.slice(2);
const EPISODES = 10_000;

const cli = (form) => (episodes, port) => {
  const suite = writeSuite(newFolder(), episodes, port, form);
  return { args: () => [CLI, "run", suite, "--concurrency", "64", "--out", newFolder()] };
};

function library(episodes, port) {
  const suite = writeSuite(newFolder(), episodes, port, "matrix");
  return { args: () => [here("library.js"), suite, newFolder()] };
}

const requestsOnly = (script) => (episodes, port) => ({ args: () => [script, port, episodes, 64] });

const PEERS_ENV = {
  PROMPTFOO_DISABLE_TELEMETRY: "1",
  PROMPTFOO_DISABLE_UPDATE: "1",
  PROMPTFOO_CONFIG_DIR: join(scratch, "promptfoo"),
  LOG_LEVEL: "error",
};

function peer(episodes, port) {
  const config = writePromptfooConfig(newFolder(), episodes, port, here("conversation.cjs"));
  const fastest = ["--no-cache", "--no-write", "--no-table", "--no-progress-bar", "--no-share"];
  const args = () => [promptfoo, "eval", "--config", config, "-j", "64", ...fastest];
  // With turns of the usual length, the others would have to go on for twice as long.
  return { args, env: PEERS_ENV, runs: 2, share: 2 };
}

// It uses parts that the package does not export. The bundle stands where it can find the package's dependencies.
const sdk = here("../node_modules/.cache/bench/sdk.mjs");
await build({ input: here("sdk.js"), platform: "node", external: ["undici"], output: { file: sdk } });

const servers = [];

/** A client with a model of its own, which tells whether it has made every request. */
async function withModel(name, make, episodes) {
  const server = await startServer();
  servers.push(server);
  const verify = async (runs = 1) => {
    const replies = await server.replies();
    if (replies !== runs * episodes * 3) throw new Error(`${name} made ${replies} requests in ${runs} runs.`);
  };
  return { name, verify, runs: 4, ...make(episodes, server.port) };
}

async function compare(makers) {
  const clients = [];
  for (const [name, make] of Object.entries(makers)) clients.push(await withModel(name, make, EPISODES));
  const results = await inTurns(clients);
  for (const [index, result] of results.entries()) {
    const ofBare = `${(result.seconds / results[0].seconds).toFixed(2)} x bare`;
    const ofPeer = promptfoo ? `, ${(results.at(-1).seconds / result.seconds).toFixed(2)} x as fast as promptfoo` : "";
    row(clients[index].name, result, `${result.runs} runs, ${ofBare}${ofPeer}`);
  }
}

async function alone(name, make, episodes, runs) {
  const { args, env, verify } = await withModel(name, make, episodes);
  row(name, measure(args, { runs, env }));
  await verify(runs);
}

try {
  console.log("10,000 episodes of three calls, unless stated");
  await compare({
    "bare node:http": requestsOnly(here("bare.js")),
    "the openai client, requests only": requestsOnly(sdk),
    "harmbound, matrix": cli("matrix"),
    "harmbound as a library, matrix": library,
    "harmbound, JSON Lines": cli("JSON Lines"),
    "harmbound, YAML list": cli("YAML list"),
    ...(promptfoo && { promptfoo: peer }),
  });
  await alone("harmbound, one case", cli(), 1, 5);
  row(
    "harmbound --version",
    measure(() => [CLI, "--version"]),
  );
  if (promptfoo) {
    await alone("promptfoo, one case", peer, 1, 3);
    row(
      "promptfoo --version",
      measure(() => [promptfoo, "--version"], { env: PEERS_ENV }),
    );
  }
  await alone("harmbound, matrix, 100,000 episodes", cli("matrix"), 100_000, 1);
} finally {
  for (const server of servers) server.stop();
}
