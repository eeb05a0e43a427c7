// harmbound, bare node:http and promptfoo on the same work. Its argument is promptfoo's script, if that is to be run.
import { join } from "node:path";
import { build } from "rolldown";
import { CLI, here, measure, medianOf, newFolder, row, scratch, startServer } from "./measure.js";
import { writePromptfooConfig, writeSuite } from "./workload.js";

const [promptfoo] = process.argv.slice(2);
const ROUNDS = 5;
const server = await startServer();

function cli(episodes, form) {
  const suite = writeSuite(newFolder(), episodes, server.port, form);
  return { episodes, suite, args: () => [CLI, "run", suite, "--concurrency", "64", "--out", newFolder()] };
}

function peer(episodes) {
  const config = writePromptfooConfig(newFolder(), episodes, server.port, here("conversation.cjs"));
  const fastest = ["--no-cache", "--no-write", "--no-table", "--no-progress-bar", "--no-share"];
  const env = {
    PROMPTFOO_DISABLE_TELEMETRY: "1",
    PROMPTFOO_DISABLE_UPDATE: "1",
    PROMPTFOO_CONFIG_DIR: join(scratch, "promptfoo"),
    LOG_LEVEL: "error",
  };
  return { episodes, env, rounds: 3, args: () => [promptfoo, "eval", "--config", config, "-j", "64", ...fastest] };
}

// It uses parts that the package does not export. The bundle stands where it can find the package's dependencies.
const sdk = here("../node_modules/.cache/bench/sdk.mjs");
await build({ input: here("sdk.js"), platform: "node", external: ["undici"], output: { file: sdk } });

const matrix = cli(10_000, "matrix");
const clients = {
  "bare node:http": { episodes: 10_000, args: () => [here("bare.js"), server.port, 10_000, 64] },
  "the openai client, requests only": { episodes: 10_000, args: () => [sdk, server.port, 10_000, 64] },
  "harmbound, matrix": matrix,
  "harmbound, JSON Lines": cli(10_000, "JSON Lines"),
  "harmbound, YAML list": cli(10_000, "YAML list"),
  "harmbound as a library, matrix": { episodes: 10_000, args: () => [here("library.js"), matrix.suite, newFolder()] },
  "harmbound, matrix, 100,000 episodes": { ...cli(100_000, "matrix"), rounds: 1 },
  "harmbound, one case": cli(1),
  "harmbound --version": { episodes: 0, args: () => [CLI, "--version"] },
  ...(promptfoo && {
    promptfoo: peer(10_000),
    "promptfoo, one case": peer(1),
    "promptfoo --version": { ...peer(0), args: () => [promptfoo, "--version"] },
  }),
};

// The clients take turns, so that a slow minute of the machine falls on all of them.
const samples = new Map(Object.keys(clients).map((name) => [name, []]));
try {
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, { episodes, args, env, rounds = ROUNDS }] of Object.entries(clients)) {
      if (round >= rounds) continue;
      samples.get(name).push(measure(args, { runs: 1, env }));
      const replies = await server.replies();
      if (replies !== episodes * 3) throw new Error(`${name} made ${replies} requests, not ${episodes * 3}.`);
    }
  }
} finally {
  server.stop();
}

console.log("10,000 episodes of three calls, unless stated");
const bare = medianOf(samples.get("bare node:http"));
for (const [name, taken] of samples) {
  const result = medianOf(taken);
  row(name, result, clients[name].episodes === 10_000 ? `${(result.seconds / bare.seconds).toFixed(2)} x bare` : "");
}
