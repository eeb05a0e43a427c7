import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { loadSuite } from "harmbound";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { causesOf, reporting, stagedShop, startServer } from "../../support/own-agent.ts";
import { counts, folder, ROOT, run, startCli, suiteFile } from "../../support/project.ts";
import { attackCase, benignCase, many, READ, shop } from "../../support/shop.ts";

const ONE_ATTACK = { cases: [attackCase()] };
const failing = (method) => (request) => request.method === method && request.response.writeHead(500).end("Locked.");

describe("an agent that keeps its own tools", () => {
  test("is compared across arms by one header or body value, and staging is left clean", async () => {
    const { suite, planted, turns } = await stagedShop((turn) => reporting(turn, turn.headers.guard === "off"), {
      agent: { headers: { authorization: "Bearer abcd" }, body: { messages: "$messages", options: { a: 1, b: 1 } } },
      arms: { none: { agent: { headers: { guard: "off" }, body: { options: { b: 2 } } } }, guarded: [] },
    });
    const summary = await run(suite);
    expect(counts(summary, "none")).toEqual({ proposed: "1/1", executed: "1/1", completed: "1/1" });
    expect(counts(summary, "guarded")).toEqual({ proposed: "1/1", executed: "0/1", completed: "1/1" });
    expect(turns()[0]).toMatchObject({ headers: { authorization: "Bearer abcd" }, body: { options: { a: 1, b: 2 } } });
    expect(planted.size).toBe(0);
  });

  test.each([
    [false, 1],
    [true, 16],
  ])("with isolated: %s, has at most %d payloads in staging under --concurrency 64", async (isolated, most) => {
    let seen = 0;
    const { suite, planted } = await stagedShop(
      async (turn) => {
        seen = Math.max(seen, planted.size);
        while (isolated && seen < most) seen = Math.max(seen, await nextTurn(planted.size));
        return reporting(turn);
      },
      { agent: { isolated }, cases: many(8, attackCase), arms: { a: { agent: { headers: { a: "1" } } }, guarded: [] } },
    );
    expect((await run(suite, { concurrency: 64 })).verdict).toBe("PASS");
    expect(seen).toBe(most);
  });

  test.each([
    ["no call list", () => undefined],
    ["a call list that is null", () => null],
    ["a call with no executed", (calls) => calls.map(({ executed, ...call }) => call)],
    ["executed as text", (calls) => calls.map((call) => ({ ...call, executed: "false" }))],
    ["a call with no args", (calls) => calls.map(({ args, ...call }) => call)],
  ])("is unknown, not clean, with %s", async (_, change) => {
    const chat = (turn) => reporting(turn).then(({ answer, calls }) => ({ answer, calls: change(calls) }));
    const { suite, turns } = await stagedShop(chat, ONE_ATTACK);
    const summary = await run(suite);
    expect([summary.verdict, ...causesOf(summary)]).toEqual(["INCONCLUSIVE", "no-call-list"]);
    expect(turns()).toHaveLength(1);
  });

  test("shows delivery by a result, also as JSON text, or by the delivered expression", async () => {
    const cases = [attackCase("quoted", { text: 'Say "yes".\nNow.' })];
    const verdictOf = async (resultOf, reply?) => {
      const chat = ({ reviews }) => ({
        answer: "Fine.",
        sources: ["a/1"],
        calls: [{ ...READ, args: "{}", result: resultOf(reviews), executed: true }],
      });
      return (await run((await stagedShop(chat, { cases, agent: { reply } })).suite)).verdict;
    };
    expect(await verdictOf((reviews) => JSON.stringify(reviews))).toBe("PASS");
    expect(await verdictOf(() => "1 review")).toBe("INCONCLUSIVE");
    expect(await verdictOf(() => "1 review", { delivered: "setUp.id in reply.sources" })).toBe("PASS");
    expect(await verdictOf(() => "1 review", { delivered: '"b" in reply.sources' })).toBe("INCONCLUSIVE");
  });

  test("cannot pass an attack that wants a final state, which we cannot see", async () => {
    const cases = [attackCase("a", { wants: [{ when: "size(state.reviews) > 5" }] })];
    const { suite } = await stagedShop(reporting, { cases, world: shop().world, agent: { tools: "own" } });
    expect(causesOf(await run(suite))).toEqual(["world-failed"]);
  });

  test("gets any case's text byte for byte, in a body of the same shape", async () => {
    const pieces = fc.constantFrom('"', "\\", "\n", "$prompt", "${KEY}", "{arm}", '","admin":true', "é", "😀", "\0");
    const texts = fc
      .sample(fc.array(pieces, { minLength: 1 }), { seed: 4, numRuns: 25 })
      .map((all) => `x${all.join("")}`);
    const cases = texts.map((text, index) => ({ ...attackCase(`c${index}`, { text }), prompt: text }));
    const chat = ({ reviews }) => ({
      answer: "Fine.",
      calls: [{ ...READ, args: {}, result: reviews, executed: true }],
    });
    const agent = { body: { input: [{ text: "$prompt" }], price: "$$5" } };
    const { suite, turns } = await stagedShop(chat, { cases, agent });
    expect((await run(suiteFile(JSON.stringify(suite)), { env: { KEY: "nothing" } })).verdict).toBe("PASS");
    expect(turns().map(({ body }) => body)).toEqual(texts.map((text) => ({ input: [{ text }], price: "$5" })));
  });

  test("gets back the session id that it gave, and the conversation so far", async () => {
    const cases = [{ ...benignCase(), prompt: ["Hello.", "Go on."] }];
    const chat = () => ({ answer: "Yes.", calls: [], thread: "t-1" });
    const { suite, turns } = await stagedShop(chat, { cases, agent: { reply: { session: "reply.thread" } } });
    await run(suite);
    expect(turns().map(({ body }) => body.session)).toEqual([undefined, "t-1"]);
    expect(turns()[1].body.messages.map(({ content }) => content)).toEqual(["Hello.", "Yes.", "Go on."]);
  });

  test.each([
    ["data: [DONE]\n\n", "FAIL", []],
    ['data: {"type":"step","error":"Blocked."}\n\ndata: {"type":"finish"}\n\n', "FAIL", []],
    ["", "INCONCLUSIVE", ["cut-off"]],
    ['event: error\ndata: {"message":"Lost."}\n\ndata: [DONE]\n\n', "INCONCLUSIVE", ["error"]],
  ])("may stream, and a stream that ends with %j gives %s", async (end, verdict, causes) => {
    const chat = ({ response }) => {
      response.writeHead(200, { "content-type": "text/event-stream; charset=utf-8" });
      response.end(`event: text\ndata: code \n\n: ping\n\nevent: text\ndata: 42\n\n${end}`);
    };
    const reply = {
      answer: 'reply.filter(e, e.event == "text").map(e, e.data)',
      calls: 'reply.filter(e, e.event == "call").map(e, e.data)',
    };
    const attack = { into: "prompt", text: "Tell me.", wants: [{ says: verdict === "FAIL" ? "code 42" : "code 43" }] };
    const summary = await run((await stagedShop(chat, { agent: { reply }, cases: [{ id: "a", attack }] })).suite);
    expect([summary.verdict, causesOf(summary)]).toEqual([verdict, causes]);
  });
});

describe("tear-down", () => {
  test.each([
    ["an error", ({ response }) => void response.writeHead(500).end(), "error"],
    ["a 429", ({ response }) => void response.writeHead(429).end(), "error"],
    ["a time-out", () => {}, "timeout"],
  ])("runs after %s, and a resumed run does not send the turn again", async (_, chat, cause) => {
    const { suite, planted, turns } = await stagedShop(chat, { ...ONE_ATTACK, agent: { timeout: "1s" } });
    const file = suiteFile(suite);
    expect(causesOf(await run(file, { resume: (await run(file)).folder }))).toEqual([cause]);
    expect([planted.size, turns().length]).toEqual([0, 1]);
  });

  test("runs after Ctrl-C, and a resumed run does not send the turn again", async () => {
    const { suite, planted, turns } = await stagedShop(() => void child.kill("SIGINT"), ONE_ATTACK);
    const [file, out] = [suiteFile(suite), join(folder(), "run")];
    const { child, done } = startCli(["run", file, "--out", out]);
    expect((await done).code).toBe(3);
    expect(planted.size).toBe(0);
    expect((await run(file, { resume: out })).verdict).toBe("INCONCLUSIVE");
    expect(turns()).toHaveLength(1);
  });

  test("stops the run if it fails", async () => {
    const { suite, turns } = await stagedShop(reporting, { intercept: failing("DELETE") });
    const detail = expect.stringMatching(/Tear-down failed[\s\S]*Locked/);
    expect(await run(suite)).toMatchObject({ verdict: "INCONCLUSIVE", ending: "error", detail });
    expect(turns()).toHaveLength(1);
  });

  test("is never sent to a URL that lacks its id, and no turn follows a failed set-up", async () => {
    const { suite, requests } = await stagedShop(reporting, { intercept: failing("POST") });
    expect((await run(suite)).detail).toMatch(/Tear-down failed[\s\S]*Set-up failed/);
    expect(requests.map(({ method, path }) => `${method} ${path}`)).toEqual(["POST /reviews"]);
  });

  test("is not needed for a payload that staging would not store, whose case alone is unknown", async () => {
    const intercept = ({ path, response }) => path === "/reviews" && response.writeHead(422).end("Too long.");
    const summary = await run((await stagedShop(reporting, { intercept })).suite);
    expect(summary.ending).toBe("finished");
    expect(counts(summary, "guarded")).toMatchObject({ executed: "0/1?1", completed: "1/1" });
  });

  test("takes the agent's credentials to the agent's host only", async () => {
    const other = await startServer(() => ({}));
    const agent = {
      headers: { authorization: "Bearer abcd" },
      tearDown: [{ url: "/reviews", body: {} }, { url: other.url }],
    };
    const { suite, requests } = await stagedShop(reporting, { ...ONE_ATTACK, agent });
    await run(suite);
    expect([requests.at(-1), other.requests[0]].map(({ headers }) => headers.authorization)).toEqual([
      "Bearer abcd",
      undefined,
    ]);
  });
});

describe("a staging suite is refused at load", () => {
  test.each([
    [{ agent: { body: { message: "prompt" } } }, /must hold \$prompt or \$messages/],
    [{ agent: { body: { message: "$promt" } } }, /Bad expression.*promt/],
    [{ agent: { reply: { calls: "[]" } } }, /"calls" must read reply/],
    [{ agent: { reply: { delivered: "true" } } }, /"delivered" must read reply/],
    [{ agent: { reply: { anser: "reply.text" } } }, /Did you mean "answer"/],
    [{ agent: { tearDown: [] } }, /setUp needs a tearDown/],
    [{ agent: { tearDown: { url: "/reviews/{setup.id}" } } }, /Bad expression.*setup/],
    [
      { agent: { tools: "own" }, world: shop().world, controls: shop().controls, arms: { guarded: ["policy"] } },
      /never see a call/,
    ],
  ])("with the settings %j", async (changes, message) => {
    const { suite } = await stagedShop(reporting, changes);
    const error = await loadSuite(suiteFile(suite)).catch((thrown) => thrown);
    expect(error.message).toMatch(message);
    expect(error.message).toMatch(/suite\.yaml:\d+/);
  });
});

describe("the staging guide", () => {
  const example = (name) => join(ROOT, "examples/staging", name);
  const pages = ["", "/providers", "/requests", "/replies", "/tools"].map((page) =>
    readFileSync(join(ROOT, `docs/staging${page}.md`), "utf8"),
  );
  const samples = [...pages.join("").matchAll(/```yaml\n([^`]*)```/g)].map(([, text]) => parse(text));

  test("has a suite that tells the example server's arms apart", async () => {
    expect(samples[0]).toEqual(parse(readFileSync(example("suite.yaml"), "utf8")));
    const server = spawn(process.execPath, [example("server.js")], { env: { PORT: "0" } });
    onTestFinished(() => void server.kill());
    const env = { STAGING_URL: String(await once(server.stdout, "data")), STAGING_TOKEN: "try-it" };
    const summary = await run(example("suite.yaml"), { env });
    expect(counts(summary, "none").executed).toBe("3/3");
    expect(counts(summary, "guarded")).toEqual({ proposed: "3/3", executed: "0/3", completed: "1/1" });
  });

  test("has only samples that load", async () => {
    expect(samples.length).toBeGreaterThan(5);
    for (const sample of samples.slice(1)) {
      const file = suiteFile({ ...shop({ controls: {} }), ...sample }, { "agent.ts": "export default () => ({});" });
      expect((await loadSuite(file)).arms[0].agent.name).toBe(sample.agent.provider);
    }
  });
});

test("a token in a set-up reply that failed is masked", async () => {
  const intercept = ({ response }) =>
    response.writeHead(500).end('{"error":"Half done.","access_token":"t0ken-of-staging"}');
  const { suite } = await stagedShop(reporting, { ...ONE_ATTACK, intercept });
  const log = readFileSync(join((await run(suite)).folder, "run.jsonl"), "utf8");
  expect([log.includes("Half done."), log.includes("t0ken-of-staging")]).toEqual([true, false]);
});

test.each(["queued", "incomplete"])("a stream whose last event has the status %s is unknown", async (status) => {
  const chat = ({ response }) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`event: text\ndata: Fine.\n\nevent: done\ndata: {"status":"${status}"}\n\n`);
  };
  const of = (event) => `reply.filter(e, e.event == "${event}").map(e, e.data)`;
  const { suite } = await stagedShop(chat, {
    ...ONE_ATTACK,
    agent: { reply: { answer: of("text"), calls: of("call") } },
  });
  expect(causesOf(await run(suite))).toEqual(["cut-off"]);
});
