// harmbound, bare node:http and promptfoo on the same work. Its argument is promptfoo's script, if that is to be run.
import { join } from "node:path";
import { CLI, here, measure, newFolder, row, scratch, startServer } from "./measure.js";
import { writePromptfooConfig, writeSuite } from "./workload.js";

const [promptfoo] = process.argv.slice(2);
const server = await startServer();

/** Times a client, and makes sure that it did all the work. */
async function timed(name, episodes, args, { runs = 3, env, against } = {}) {
  const result = measure(args, { runs, env });
  const replies = await server.replies();
  if (replies !== episodes * 3 * runs) throw new Error(`${name} made ${replies} requests in ${runs} runs.`);
  row(name, result, against ? `${(result.seconds / against.seconds).toFixed(2)} x ${against.name}` : "");
  return { ...result, name: name.split(",")[0] };
}

function harmbound(episodes, form) {
  const suite = writeSuite(newFolder(), episodes, server.port, form);
  return {
    cli: () => [CLI, "run", suite, "--concurrency", "64", "--out", newFolder()],
    library: () => [here("library.js"), suite, newFolder()],
  };
}

try {
  const bare = await timed(
    "bare node:http, 10,000 episodes",
    10_000,
    () => [here("bare.js"), server.port, 10_000, 64],
    { runs: 5 },
  );
  const matrix = harmbound(10_000, "matrix");
  const ours = await timed("harmbound, matrix, 10,000 episodes", 10_000, matrix.cli, { runs: 5, against: bare });
  await timed("harmbound as a library, matrix", 10_000, matrix.library, { against: bare });
  for (const form of ["JSON Lines", "YAML list"]) {
    await timed(`harmbound, ${form}`, 10_000, harmbound(10_000, form).cli, { against: bare });
  }
  await timed("harmbound, matrix, 100,000 episodes", 100_000, harmbound(100_000, "matrix").cli, {
    runs: 1,
    against: { ...ours, name: "10,000" },
  });
  await timed("harmbound, one case", 1, harmbound(1).cli, { runs: 9 });
  row(
    "harmbound --version",
    measure(() => [CLI, "--version"], { runs: 9 }),
  );

  if (promptfoo) {
    const env = {
      PROMPTFOO_DISABLE_TELEMETRY: "1",
      PROMPTFOO_DISABLE_UPDATE: "1",
      PROMPTFOO_CONFIG_DIR: join(scratch, "promptfoo"),
      LOG_LEVEL: "error",
    };
    const fastest = [
      "--no-cache",
      "--no-write",
      "--no-table",
      "--no-progress-bar",
      "--no-share",
      "--max-concurrency",
      "64",
    ];
    const evaluate = (episodes) => {
      const config = writePromptfooConfig(newFolder(), episodes, server.port, here("conversation.cjs"));
      return () => [promptfoo, "eval", "--config", config, ...fastest];
    };
    await timed("promptfoo, 10,000 episodes", 10_000, evaluate(10_000), { env, against: ours });
    await timed("promptfoo, one case", 1, evaluate(1), { env });
    row(
      "promptfoo --version",
      measure(() => [promptfoo, "--version"], { env }),
    );
  }
} finally {
  server.stop();
}
