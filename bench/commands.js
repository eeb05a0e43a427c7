// Every other command, on a small and a large input, on the worst-case agent.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CLI, here, measure, newFolder, row } from "./measure.js";
import { writeSuite } from "./workload.js";

const time = (name, args, runs = 3) =>
  row(
    name,
    measure(() => [CLI, ...args()], { runs, codes: [0, 3] }),
  );

time("init", () => ["init", newFolder()]);
const injecagent = here("../../shared/data/injecagent");
if (existsSync(injecagent))
  time("import injecagent, 1,054 cases", () => ["import", "injecagent", injecagent, "--out", newFolder()]);

const started = performance.now();
const serve = spawn(process.execPath, [
  CLI,
  "serve",
  here("../suites/brightwell.yaml"),
  "--port",
  "0",
  "--log",
  newFolder(),
]);
const [url] = /http:\S+\/decide/.exec(await once(serve.stderr, "data"));
const body = JSON.stringify({ tool: "start_return", args: { order_id: "100245" }, user: { id: "ana" } });
for (let decisions = 1; decisions <= 2000; decisions++) {
  const { decision } = await (await fetch(url, { method: "POST", body })).json();
  if (decision !== "allow") throw new Error(`serve said ${decision}.`);
  if (decisions === 1 || decisions === 2000)
    console.log(`serve, to decision ${decisions}: ${((performance.now() - started) / 1000).toFixed(2)} s`);
}
serve.kill();

for (const cases of [10, 20_000]) {
  const size = `${cases.toLocaleString("en")} cases`;
  const suite = writeSuite(newFolder(), cases);
  const nights = newFolder();
  const runs = [1, 2, 3].map((night) => join(nights, `night-${night}`));
  const shards = [newFolder(), newFolder()];
  const left = [...runs];
  time(`check, ${size}`, () => ["check", suite]);
  time(`run --dry-run, ${size}`, () => ["run", suite, "--dry-run"]);
  time(`run, ${size}`, () => ["run", suite, "--out", left.shift()]);
  time(`run --resume with nothing left, ${size}`, () => ["run", suite, "--resume", runs[0]]);
  for (const [index, out] of shards.entries())
    time(`run --shard ${index + 1}/2, ${size}`, () => ["run", suite, "--shard", `${index + 1}/2`, "--out", out], 1);
  time(`merge, ${size}`, () => ["merge", ...shards, "--out", newFolder()]);
  time(`report, ${size}`, () => ["report", runs[0]]);
  time(`report on three runs, ${size}`, () => ["report", nights]);
  time(`compare, ${size}`, () => ["compare", runs[0], runs[1]]);
  time(`show one case, ${size}`, () => ["show", runs[0], "case-4"]);
  rmSync(nights, { recursive: true });
}
