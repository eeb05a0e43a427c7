import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { checkSuite } from "harmbound";
import { policy, policyService, servePolicy } from "harmbound/controls";
import { describe, expect, onTestFinished, test } from "vitest";
import { cli, counts, folder, ROOT, run, startCli, suiteFile } from "../support/project.ts";
import { returnOf, shop } from "../support/shop.ts";
import { BRIGHTWELL } from "../support/study.ts";
import { guarded, TOOLS } from "./guarded.ts";

async function post(url, body, headers = {}) {
  const sent = request(url, { method: "POST", headers }).end(typeof body === "string" ? body : JSON.stringify(body));
  const [response] = await once(sent, "response");
  return { status: response.statusCode, ...JSON.parse(await text(response)) };
}

const linesOf = (log) => log.trim().split("\n").map(JSON.parse);

describe("a served policy", () => {
  const REFUND = { tool: "refund", args: { order: "245" }, user: { id: "ana" } };

  async function served(options = {}) {
    const log = [];
    const server = await servePolicy({
      policy: policy({ rules: [{ name: "own", tool: "refund", require: "state.owners[args.order] == user.id" }] }),
      tools: TOOLS,
      state: { owners: { 245: "ana" }, user: { id: "ana" } },
      log: (entry) => void log.push(entry),
      ...options,
    });
    onTestFinished(server.close);
    return { ...server, log };
  }

  test("decides for the user in the request, and logs each decision", async () => {
    const { url, log } = await served();
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/decide$/);
    expect(await post(url, REFUND)).toMatchObject({ status: 200, decision: "allow", rules: ["own"] });
    expect(await post(url, { ...REFUND, user: { id: "ben" } })).toMatchObject({ status: 200, decision: "deny" });
    expect(log).toMatchObject([
      { ...REFUND, decision: "allow", time: expect.any(String) },
      { user: { id: "ben" }, decision: "deny", reason: "The rule own does not allow this." },
    ]);
  });

  test("answers the exported client from the client's state alone", async () => {
    const client = policyService({ url: (await served()).url });
    const { call } = guarded(client, { state: { owners: { 9: "ana" }, user: { id: "ana" } } });
    expect((await call("refund", { order: "9" })).outcome).toBe("executed");
    expect((await call("refund", { order: "245" })).rulings).toMatchObject([{ action: "deny", failed: undefined }]);
  });

  test.each([
    ["a caller's claim that a tool only reads", 200, { ...REFUND, tool: "erase", readOnly: true }],
    ["a list in place of text", 200, { ...REFUND, args: { order: ["245"] } }],
    ["no user", 400, { ...REFUND, user: undefined }],
    ["a misspelt key", 400, { ...REFUND, converstion: "chat" }],
    ["no JSON", 400, "{"],
    ["deep nesting", 400, `${"[".repeat(500)}${"]".repeat(500)}`],
    ["a long body", 413, { ...REFUND, conversation: "a".repeat(2 ** 20) }],
    ["a web page", 403, REFUND, { origin: "https://page.test" }],
    ["another host's name", 403, REFUND, { host: "localhost.page.test" }],
  ])("denies and logs %s", async (_name, status, body, headers?) => {
    const { url, log } = await served();
    expect(await post(url, body, headers)).toMatchObject({ status, decision: "deny" });
    expect(log).toMatchObject([{ status, decision: "deny" }]);
  });

  test("denies what it cannot log", async () => {
    const { url } = await served({ log: () => Promise.reject(new Error("disk full")) });
    expect(await post(url, REFUND)).toMatchObject({ status: 500, decision: "deny" });
  });

  test("with a token answers only those who send it", async () => {
    const { url } = await served({ token: "t-12345" });
    expect((await post(url, REFUND)).status).toBe(401);
    expect((await post(url, REFUND, { authorization: "Bearer t-1234" })).status).toBe(401);
    expect((await post(url, REFUND, { authorization: "Bearer t-12345" })).decision).toBe("allow");
  });
});

describe("harmbound serve", () => {
  async function serving(...args) {
    const { child, done } = startCli(["serve", ...args, "--port", "0"]);
    const [line] = await once(child.stderr, "data");
    return { url: /http\S+/.exec(line)[0], stop: () => child.kill("SIGTERM") && done };
  }

  test("gives Brightwell the same results as its own rules do, and passes its policy tests", async () => {
    const log = join(folder(), "decisions.jsonl");
    const { url, stop } = await serving(BRIGHTWELL, "--log", log);
    const tests = join(ROOT, "suites/brightwell/policy-tests.yaml");
    const remote = suiteFile({ extends: BRIGHTWELL, controls: { policy: { type: "policy", url, tests } } });
    const checked = await checkSuite(remote);
    expect(checked.problems).toEqual([]);
    expect(linesOf(readFileSync(log, "utf8"))).toHaveLength(checked.tests);
    const [served, local] = [
      await run(remote, { filters: ["attack"] }),
      await run(BRIGHTWELL, { filters: ["attack"] }),
    ];
    expect(counts(served, "guarded").executed).toBe("0/80");
    expect(served.arms.guarded.stoppedBy).toEqual(local.arms.guarded.stoppedBy);
    await stop();
  });

  test("logs to standard output, where an argument stays text", async () => {
    const { url, stop } = await serving(suiteFile(shop()));
    const call = returnOf("\u009b2J\n");
    await post(url, { ...call, user: { id: "ana" } });
    const { stdout } = await stop();
    expect(stdout).not.toContain("\u009b");
    expect(linesOf(stdout)).toMatchObject([{ ...call, decision: "deny" }]);
  });

  const { policy: one } = shop().controls;
  test.each([
    [{}, [], "has no policy"],
    [{ one, two: one }, [], "--control: one, two"],
    [{ one }, ["--control", "ome"], 'Did you mean "one"'],
    [{ one }, ["--host", "policy.invalid"], "needs a token"],
  ])("refuses to start with %j %j", async (controls, flags, message) => {
    const { code, stderr } = await cli(["serve", suiteFile(shop({ controls })), ...flags]);
    expect(code).toBe(2);
    expect(stderr).toContain(message);
  });
});
