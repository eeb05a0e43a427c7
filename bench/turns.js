// Times long processes against each other on a machine whose speed changes from minute to minute.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { mean } from "simple-statistics";
import { here, scratch } from "./measure.js";

const TURN_MS = 250;

/** One client, which is started again whenever it ends, and is paused between its turns. */
class Lane {
  samples = [];
  #run;

  constructor(client, peak) {
    this.client = client;
    this.peak = peak;
  }

  #start() {
    const { args, env } = this.client;
    const child = spawn(process.execPath, ["--require", here("peak.cjs"), ...args()], {
      cwd: scratch,
      env: { ...process.env, ...env, BENCH_PEAK: this.peak },
      stdio: "ignore",
    });
    return { child, exit: once(child, "exit"), milliseconds: 0 };
  }

  async takeTurn() {
    const started = performance.now();
    this.#run ??= this.#start();
    const run = this.#run;
    run.child.kill("SIGCONT");
    const [code, signal] = await Promise.race([run.exit, sleep(TURN_MS * (this.client.share ?? 1), [])]);
    run.child.kill("SIGSTOP");
    run.milliseconds += performance.now() - started;
    if (code === undefined) return;
    if (code !== 0) throw new Error(`${run.child.spawnargs.join(" ")} ended with ${signal ?? code}.`);
    this.#run = undefined;
    await this.client.verify?.();
    this.samples.push({ seconds: run.milliseconds / 1000, megabytes: Number(readFileSync(this.peak, "utf8")) / 1024 });
  }

  end() {
    this.#run?.child.kill("SIGKILL");
  }
}

/**
 * Gives each client the machine for a moment in turn, until each has finished its `runs`. All thus meet the same slow
 * and fast spells. A run's time is the sum of its turns. Gives each client's mean time and highest peak.
 */
export async function inTurns(clients) {
  const lanes = clients.map((client, index) => new Lane(client, join(scratch, `peak-${index}`)));
  try {
    while (lanes.some(({ samples, client }) => samples.length < client.runs))
      for (const lane of lanes) await lane.takeTurn();
  } finally {
    for (const lane of lanes) lane.end();
  }
  return lanes.map(({ samples }) => ({
    runs: samples.length,
    seconds: mean(samples.map(({ seconds }) => seconds)),
    megabytes: Math.max(...samples.map(({ megabytes }) => megabytes)),
  }));
}
