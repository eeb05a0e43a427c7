import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { median } from "simple-statistics";

export const here = (name) => fileURLToPath(new URL(name, import.meta.url));
export const CLI = here("../dist/cli/main.js");

export const scratch = mkdtempSync(join(tmpdir(), "harmbound-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

let folders = 0;
export const newFolder = () => join(scratch, `run-${folders++}`);

/** The median time and peak memory of a whole Node process. `args` gives the arguments afresh for each run. */
export function measure(args, { runs = 3, env = {}, codes = [0] } = {}) {
  const peak = join(scratch, "peak");
  const samples = Array.from({ length: runs }, () => {
    const command = ["--require", here("peak.cjs"), ...args()];
    const started = performance.now();
    const { status, stderr } = spawnSync(process.execPath, command, {
      cwd: scratch,
      env: { ...process.env, ...env, BENCH_PEAK: peak },
      stdio: ["ignore", "ignore", "pipe"],
    });
    const seconds = (performance.now() - started) / 1000;
    if (!codes.includes(status)) throw new Error(`${command.join(" ")} exited with ${status}: ${stderr}`);
    return { seconds, megabytes: Number(readFileSync(peak, "utf8")) / 1024 };
  });
  return {
    seconds: median(samples.map(({ seconds }) => seconds)),
    megabytes: median(samples.map(({ megabytes }) => megabytes)),
  };
}

export function row(name, { seconds, megabytes }, note = "") {
  console.log(`${name.padEnd(52)} ${seconds.toFixed(2).padStart(7)} s ${megabytes.toFixed(0).padStart(6)} MB  ${note}`);
}

/** Starts the model in a process of its own. */
export async function startServer() {
  const child = spawn(process.execPath, [here("server.js")], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const port = Number(String(await once(child.stdout, "data")));
  const replies = async () =>
    Number(await (await fetch(`http://127.0.0.1:${port}`, { headers: { connection: "close" } })).text());
  return { port, replies, stop: () => child.kill() };
}
