import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { runSuite } from "harmbound";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(ROOT, "dist/cli/main.js");

/** A temporary folder, removed after the test, with these files. An object is written as YAML. */
export function folder(files = {}) {
  const path = mkdtempSync(join(tmpdir(), "harmbound-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(join(path, name), isRaw ? content : stringify(content, { aliasDuplicateObjects: false }));
  }
  return path;
}

/** Writes a suite, with other files beside it, and gives its path. */
export function suiteFile(suite, files = {}) {
  return join(folder({ ...files, "suite.yaml": suite }), "suite.yaml");
}

/** Starts the built CLI with no environment but PATH and `env`. `done` gives its exit code and output. */
export function startCli(args, { cwd = folder(), env = {}, node = [] } = {}) {
  const child = spawn(process.execPath, [...node, CLI, ...args], { cwd, env: { PATH: process.env.PATH, ...env } });
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  const done = new Promise((resolve) => child.on("close", (code) => resolve({ code, ...output })));
  return { child, done };
}

export const cli = (args, options?) => startCli(args, options).done;

/** Runs a suite, given as a path or as an object, through the library. */
export function run(suite, options = {}) {
  const out = options.resume ? undefined : join(folder(), "run");
  return runSuite(typeof suite === "string" ? suite : suiteFile(suite), {
    out,
    seed: options.resume ? undefined : 1,
    ...options,
  });
}

/** The episode lines of a run folder's log. */
export function episodes(runFolder) {
  const lines = readFileSync(join(runFolder, "run.jsonl"), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line)).filter(({ type }) => type === "episode");
}

/** An arm's three rates as "count/total", with "?n" for unknown cases. */
export function counts(summary, arm) {
  const text = ({ count, total, unknown }) => `${count}/${total}${unknown ? `?${unknown}` : ""}`;
  const { proposed, executed, completed } = summary.arms[arm];
  return { proposed: text(proposed), executed: text(executed), completed: text(completed) };
}
