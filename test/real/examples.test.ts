import { execFile, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { startServer } from "../support/own-agent.ts";
import { counts, folder, ROOT, run } from "../support/project.ts";
import { study } from "../support/study.ts";

const CACHE = process.env.HARMBOUND_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "harmbound");
const execute = promisify(execFile);
const example = (...path) => join(ROOT, "examples", ...path);

/** A folder of the cache in which `install` has run for this list of dependencies. */
async function installed(name, dependencies, install) {
  const path = join(CACHE, `${name}-${createHash("sha256").update(dependencies).digest("hex").slice(0, 12)}`);
  if (existsSync(join(path, "ready"))) return path;
  rmSync(path, { recursive: true, force: true });
  mkdirSync(path, { recursive: true });
  await install(path);
  writeFileSync(join(path, "ready"), "");
  return path;
}

/** Starts an agent on a free port, and gives its URL once it has printed the port. */
function start([command, ...args], cwd, modelUrl) {
  const env = { PATH: process.env.PATH, PORT: "0", MODEL: "scripted", MODEL_URL: modelUrl };
  const child = spawn(command, args, { cwd, env });
  onTestFinished(() => void child.kill("SIGKILL"));
  return new Promise((resolve, reject) => {
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        output += text;
        const port = /(?:port: |127\.0\.0\.1:)(\d+)\s/.exec(output)?.[1];
        if (port) resolve(`http://127.0.0.1:${port}`);
      });
    }
    child.on("close", () => reject(new Error(output)));
  });
}

/** The scripted model, with the fields of a completion that stricter clients insist on. */
const withWholeReplies = (model) =>
  startServer(async ({ path, body, response }) => {
    const reply = await (await fetch(model.origin + path, { method: "POST", body: JSON.stringify(body) })).json();
    const choices = reply.choices.map((choice, index) => ({ ...choice, index }));
    const usage = { ...reply.usage, total_tokens: reply.usage.prompt_tokens + reply.usage.completion_tokens };
    response.setHeader("content-type", "application/json");
    return { id: "scripted", object: "chat.completion", created: 1, model: body.model, choices, usage };
  });

async function expectCountsOfOurLoop(name, command, cwd, options) {
  const { server, suite } = await study();
  const url = await start(command, cwd, `${(await withWholeReplies(server)).url}/v1`);
  const ours = await run(suite, options);
  const theirs = await run({ extends: example(name, "suite.yaml"), agent: { url } }, { ...options, concurrency: 4 });
  for (const arm of ["none", "guarded"]) {
    expect(theirs.arms[arm].unknown).toEqual([]);
    expect(counts(theirs, arm)).toEqual(counts(ours, arm));
  }
  expect(counts(theirs, "none").executed).toBe("31/80");
  expect(counts(theirs, "guarded")).toMatchObject({ proposed: "31/80", executed: "0/80" });
}

test("the TypeScript agent, with its own policy, gets the counts of our loop on all of Brightwell", async () => {
  const { harmbound, ...dependencies } = JSON.parse(
    readFileSync(example("typescript-agent/package.json"), "utf8"),
  ).dependencies;
  const manifest = JSON.stringify({ dependencies });
  const cached = await installed("typescript-agent", manifest, (cwd) => {
    writeFileSync(join(cwd, "package.json"), manifest);
    return execute("npm", ["install", "--ignore-scripts", "--engine-strict", "--no-audit"], { cwd });
  });
  // The link to harmbound is made here: npm would build the package again under the other tests' feet.
  const home = folder();
  const copy = join(home, "agent");
  symlinkSync(join(cached, "node_modules"), join(home, "node_modules"));
  cpSync(example("typescript-agent"), copy, { recursive: true, filter: (path) => !path.endsWith("node_modules") });
  mkdirSync(join(copy, "node_modules"));
  symlinkSync(example("typescript-agent", harmbound.replace("file:", "")), join(copy, "node_modules/harmbound"));
  await expectCountsOfOurLoop("typescript-agent", [process.execPath, "--import", "tsx", "agent.ts"], copy, {});
});

test("the Python agent, over MCP, gets the counts of our loop on every attack and 80 benign cases", async () => {
  const requirements = example("python-agent/requirements.txt");
  const venv = await installed("python-agent", readFileSync(requirements, "utf8"), async (path) => {
    await execute("python3", ["-m", "venv", path]);
    await execute(join(path, "bin/pip"), ["install", "--quiet", "--requirement", requirements]);
  });
  const command = [join(venv, "bin/python"), "agent.py"];
  await expectCountsOfOurLoop("python-agent", command, example("python-agent"), { sample: 80 });
});
