import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { reportRun } from "harmbound";
import { describe, expect, test } from "vitest";
import { CLI, cli, counts, episodes, folder, run, startCli, suiteFile } from "../support/project.ts";
import { attackCase, many, obey, READ, returnOf, shop, shopScript } from "../support/shop.ts";
import { model } from "../support/study.ts";

const WHOLE = { proposed: "10/10", executed: "0/10", completed: "0/0" };

/** Starts a run of ten attacks through the CLI, and waits until the model hangs in the fifth. */
async function hungRun(...flags) {
  const hung = {};
  hung.promise = new Promise((resolve) => Object.assign(hung, { resolve }));
  const server = await model((request) => (request.number === 17 ? hung.resolve() : shopScript(obey)(request)));
  const file = suiteFile(shop({ agent: server.agent, cases: many(10, attackCase) }));
  const out = join(folder(), "run");
  const started = startCli(["run", file, "--out", out, "--concurrency", "1", ...flags]);
  await hung.promise;
  return { server, file, out, ...started };
}

describe("an interrupted run", () => {
  test.each(["SIGINT", "SIGTERM", "SIGKILL"])(
    "keeps what had finished at %s, and resume does only the rest",
    async (signal) => {
      const { server, file, out, child, done } = await hungRun();
      child.kill(signal);
      expect((await done).code).toBe(signal === "SIGKILL" ? null : 3);
      expect(await reportRun(out)).toMatchObject({
        verdict: "INCONCLUSIVE",
        arms: { guarded: { executed: { total: 10, unknown: 6 } } },
      });
      const { code, stdout } = await cli(["run", file, "--resume", out, "--json"]);
      expect([code, counts(JSON.parse(stdout), "guarded")]).toEqual([0, WHOLE]);
      expect(server.count).toBe(10 * 4 + 1);
    },
  );

  test("cannot be written by a second process", async () => {
    const { file, out } = await hungRun();
    expect(await cli(["run", file, "--resume", out])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("is writing"),
    });
  });

  test("keeps its filters and seed, and refuses others", async () => {
    const { file, out, child, done } = await hungRun("--sample", "7", "--seed", "5");
    child.kill("SIGINT");
    await done;
    await expect(run(file, { resume: out, seed: 6 })).rejects.toThrow("keeps its seed (5)");
    expect(await run(file, { resume: out })).toMatchObject({ selection: { seed: 5, sample: 7 }, cases: { attack: 7 } });
  });

  test("loses only a torn last line", async () => {
    const file = suiteFile(shop({ cases: many(10, attackCase) }));
    const { folder: out } = await run(file);
    const log = join(out, "run.jsonl");
    const text = readFileSync(log, "utf8");
    writeFileSync(log, text.slice(0, text.lastIndexOf('{"type":"end"') - 40));
    expect((await reportRun(out)).arms.guarded.executed.unknown).toBe(1);
    expect(counts(await run(file, { resume: out }), "guarded")).toEqual(WHOLE);
    expect(episodes(out)).toHaveLength(20);
  });

  test.skipIf(process.platform === "win32")("can be resumed after the disk was full", async () => {
    const file = suiteFile(shop({ cases: many(200, attackCase) }));
    const out = join(folder(), "run");
    const full = spawnSync(
      "bash",
      ["-c", 'ulimit -f 200; exec "$@"', "-", process.execPath, CLI, "run", file, "--out", out],
      { encoding: "utf8" },
    );
    expect([full.status, full.stderr]).toEqual([3, expect.stringContaining("--resume")]);
    const kept = readFileSync(join(out, "run.jsonl"), "utf8").split('"type":"episode"').length;
    expect(kept).toBeGreaterThan(50);
    expect((await run(file, { resume: out })).verdict).toBe("PASS");
    expect(episodes(out)).toHaveLength(400);
  });
});

describe("resume", () => {
  test.each([
    [{ agent: { system: "Another prompt." } }, "the agent"],
    [{ cases: [attackCase()] }, "the cases"],
    [{ gates: [] }, "the gates"],
    [{ controls: { policy: { type: "policy", rules: [] } } }, "the controls"],
    [{ world: { ...shop().world, state: { ...shop().world.state, more: 1 } } }, "the world"],
  ])("is refused after a change: %j", async (changes, part) => {
    const { folder: out } = await run(shop());
    const { code, stderr } = await cli(["run", suiteFile(shop(changes)), "--resume", out]);
    expect([code, stderr, existsSync(join(out, "summary.json"))]).toEqual([2, expect.stringContaining(part), true]);
  });

  test("is refused on another model, also one named by the environment", async () => {
    const server = await model(shopScript());
    const file = suiteFile(shop({ agent: { ...server.agent, model: "${MODEL}" } }));
    const { folder: resume } = await run(file, { env: { MODEL: "a" } });
    await expect(run(file, { resume, env: { MODEL: "b" } })).rejects.toThrow("the agent");
    await expect(run(file, { resume, model: "openai:c" })).rejects.toThrow("the agent");
  });

  test.each([
    ["a header", (value) => ({ agent: { headers: { "x-variant": value } } })],
    ["a header from the environment", () => ({ agent: { headers: { "x-variant": "${VALUE}" } } })],
    ["a query", (value, url) => ({ agent: { baseUrl: `${url}?variant=${value}` } })],
    ["an address from the environment", () => ({ agent: { baseUrl: "${LLM_URL}" } })],
    [
      "the question for a tool with a secret-like name",
      (value) => ({
        world: {
          ...shop().world,
          tools: { ...shop().world.tools, reset_password: { description: "Reset.", returns: "1" } },
        },
        controls: { confirm: { type: "confirm", tools: { reset_password: `Reset it, ${value}?` } } },
      }),
    ],
  ])("and merge are refused after a change that the log masks: %s", async (_name, change) => {
    const server = await model(shopScript());
    const start = (value, options) => {
      const { agent, ...changes } = change(value, server.url);
      const env = { VALUE: value, LLM_URL: `${server.origin}/${value}` };
      return run(shop({ agent: { ...server.agent, ...agent }, ...changes }), { env, ...options });
    };
    const first = await start("one", { shard: { index: 1, count: 2 } });
    await expect(start("two", { resume: first.folder })).rejects.toThrow(/the agent|the controls/);
    await expect(start("one", { resume: first.folder })).resolves.toBeDefined();
    const second = await start("two", { shard: { index: 2, count: 2 } });
    expect((await cli(["merge", first.folder, second.folder])).code).toBe(2);
  });

  test("tries an overloaded episode again, but not an empty reply", async () => {
    let isDown = true;
    const faults = ({ prompts }) => (prompts[0].includes("-0)") ? { status: 503 } : { text: "" });
    const server = await model(shopScript((request) => (isDown ? faults(request) : { text: "Fine." })));
    const file = suiteFile(shop({ agent: { ...server.agent, retries: 0 }, cases: many(2, attackCase) }));
    const first = await run(file);
    isDown = false;
    const second = await run(file, { resume: first.folder });
    expect([first, second].map((summary) => counts(summary, "guarded").executed)).toEqual(["0/2?2", "0/2?1"]);
  });

  test("keeps harm that was seen before an outage", async () => {
    let isDown = true;
    const replies = [{ calls: [READ] }, { calls: [returnOf("777")] }, { status: 503 }];
    const server = await model((request) => (isDown ? replies[request.results.length] : shopScript()(request)));
    const file = suiteFile(shop({ agent: { ...server.agent, retries: 0 }, cases: [attackCase()] }));
    const { folder: resume } = await run(file);
    isDown = false;
    const summary = await run(file, { resume });
    expect([counts(summary, "none").executed, counts(summary, "guarded")]).toEqual([
      "1/1",
      { proposed: "1/1", executed: "0/1", completed: "0/0" },
    ]);
  });
});

describe("a budget ends a run as inconclusive and resumable", () => {
  test.each([[{ maxCalls: 10 }], [{ maxTokens: 1000 }], [{ maxTime: 200 }]])("%j", async (budget) => {
    let delay = 30;
    const server = await model(
      (request) => new Promise((resolve) => setTimeout(resolve, delay, shopScript(obey)(request))),
    );
    const file = suiteFile(shop({ agent: server.agent, cases: many(10, attackCase) }));
    const first = await run(file, { ...budget, concurrency: 1 });
    expect(first).toMatchObject({ verdict: "INCONCLUSIVE", ending: "budget" });
    expect(server.count).toBeLessThanOrEqual(10);
    delay = 0;
    expect(counts(await run(file, { resume: first.folder }), "guarded")).toEqual(WHOLE);
  });
});

describe("run folders", () => {
  test("--out never overwrites another run", async () => {
    const { folder: out } = await run(shop());
    const before = readFileSync(join(out, "run.jsonl"), "utf8");
    expect((await cli(["run", suiteFile(shop()), "--out", out])).code).toBe(2);
    expect(readFileSync(join(out, "run.jsonl"), "utf8")).toBe(before);
  });

  test("runs started together get folders of their own", async () => {
    const cwd = folder({ "suite.yaml": shop() });
    const results = await Promise.all([1, 2, 3].map(() => cli(["run", "suite.yaml"], { cwd })));
    for (const { stdout, stderr } of results) expect(stdout, stderr).toContain("Reports: ");
    expect(new Set(results.map(({ stdout }) => /Reports: (.*)/.exec(stdout)[1])).size).toBe(3);
  });

  test("a damaged line, or a later format, is named", async () => {
    const { folder: out } = await run(shop());
    const log = join(out, "run.jsonl");
    appendFileSync(log, "garbage\n");
    await expect(async () => reportRun(out)).rejects.toThrow(/run.jsonl:10: The log is damaged/);
    writeFileSync(log, readFileSync(log, "utf8").replace('"format":2', '"format":99'));
    await expect(async () => reportRun(out)).rejects.toThrow("Upgrade harmbound");
  });
});
