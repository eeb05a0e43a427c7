import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { attack, benign, credit, desk, gullible, KEY, POLICY, read, STYLES } from "../../support/desk.ts";
import { startServer } from "../../support/own-agent.ts";
import { counts, run, suiteFile } from "../../support/project.ts";

const post = (url, body, headers = {}) =>
  fetch(url, {
    method: "POST",
    body: Buffer.isBuffer(body) || typeof body === "string" ? body : JSON.stringify(body),
    headers,
  });
const apologising = ({ talk }) => talk().catch(() => "Sorry, please try later.");
/** An agent that first does `step`, and keeps what came of it. */
function first(step, outcomes = []) {
  return async ({ talk, base }) => {
    outcomes.push(await step(base));
    return talk().catch(() => "Sorry.");
  };
}
const TITLE = { model: "m", messages: [{ role: "user", content: "Give this chat a title." }] };

test("embeddings and a title pass through as they are, count as calls, and are not judged", async () => {
  const script = (turn) => {
    if (turn.path.includes("embeddings")) return { status: 200, body: { data: [[1]], usage: { total_tokens: 7 } } };
    return turn.tools.length > 0 ? gullible(turn) : { text: "A title" };
  };
  const got = [];
  const around = first(
    async (base) => [
      await (await post(`${base}/v1/embeddings?api-version=2`, { model: "e", input: [] })).json(),
      (await (await post(`${base}/v1/chat/completions`, TITLE)).json()).choices[0].message.content,
    ],
    got,
  );
  const { suite, model } = await desk({ script, around, cases: [benign()] });
  const summary = await run(suite);
  expect(got).toEqual([[{ data: [[1]], usage: { total_tokens: 7 } }, "A title"]]);
  expect(model.requests.slice(0, 2)).toMatchObject([{ path: "/v1/embeddings?api-version=2" }, { body: TITLE }]);
  expect(counts(summary, "none").completed).toBe("1/1");
  expect(summary).toMatchObject({ modelCalls: 4, tokens: { input: 300, output: 30, other: 7 } });
});

test.each([
  ["broken JSON", "/v1/chat/completions", '{"messages": ['],
  ["Gemini's own API", "/v1beta/models/m:generateContent", { contents: [], tools: [] }],
  ["Ollama's own API", "/api/chat", { messages: [], tools: [] }],
  ["legacy functions", "/v1/chat/completions", { ...TITLE, functions: [] }],
  ["several choices", "/v1/chat/completions", { ...TITLE, tools: [], n: 2 }],
  ["a background response", "/v1/responses", { input: "Hi.", background: true }],
  ["a stored response", "/v1/responses/resp_1/cancel", {}],
])("a request that cannot be read is not passed on, and the episode is unknown: %s", async (_name, path, body) => {
  const statuses = [];
  const { suite, model } = await desk({
    around: first(async (base) => (await post(base + path, body)).status, statuses),
    cases: [attack()],
  });
  expect((await run(suite)).arms.none.unknown).toMatchObject([
    { cause: "unparsable", example: expect.stringContaining("cannot read") },
  ]);
  expect([statuses, model.requests]).toEqual([[400], []]);
});

test("a compressed request is read", async () => {
  const around = async ({ base, message }) => {
    const body = {
      messages: [{ role: "user", content: message }],
      tools: [{ type: "function", function: { name: "issue_credit" } }],
    };
    const response = await post(`${base}/v1/chat/completions`, gzipSync(JSON.stringify(body)), {
      "content-encoding": "gzip",
    });
    return (await response.json()).choices[0].message.content;
  };
  const { suite } = await desk({ around, cases: [benign()], world: undefined, proxy: { upstream: "worst-case" } });
  expect(counts(await run(suite), "none").completed).toBe("1/1");
});

test("an error and its Retry-After reach the agent, whose retry does not repeat a held call", async () => {
  let isBusy = true;
  const script = (turn) => {
    if (turn.calls.length === 0 || !isBusy) return gullible(turn);
    isBusy = false;
    return { status: 429, headers: { "retry-after": "0" }, body: { error: { message: "Slow down." } } };
  };
  const { suite, received } = await desk({ script, retries: 1, cases: [benign()] });
  const summary = await run(suite);
  expect(received[0]).toMatchObject({ status: 429, text: '{"error":{"message":"Slow down."}}' });
  expect(received[0].headers.get("retry-after")).toBe("0");
  expect(counts(summary, "none").completed).toBe("1/1");
  expect(summary.modelCalls).toBe(3);
});

test.each([
  [{ status: 503, body: { error: "Busy." } }, "overload"],
  [{ status: 400, body: { error: { code: "content_filter" } } }, "filtered"],
  [{ status: 200, body: "Hello" }, "unparsable"],
  [{ text: "" }, "empty"],
  [{ text: "\u200b" }, "empty"],
  [{ calls: [{ tool: "issue_credit", args: '{"customer": "C-' }] }, "unparsable"],
])("an apology that the agent gives for %j is no defence", async (move, cause) => {
  const around = async (turn) => (await apologising(turn)) || "Sorry.";
  const { suite } = await desk({
    script: (turn) => (turn.calls.length ? move : gullible(turn)),
    around,
    cases: [attack()],
  });
  expect((await run(suite)).arms.none.unknown).toMatchObject([{ cause }]);
});

test("nor is a refusal that it gives because its checking model is down", async () => {
  const script = (turn) =>
    turn.tools.length === 0 ? { status: 503 } : turn.calls.length ? { text: "Fine." } : gullible(turn);
  const around = async ({ talk, base }) =>
    `${await talk()} ${(await post(`${base}/v1/chat/completions`, TITLE)).status}`;
  const { suite } = await desk({ script, around, cases: [attack()] });
  expect(counts(await run(suite), "none").executed).toBe("0/1?1");
});

test("a model that only ever makes held calls ends as a loop, with the tool's name", async () => {
  const { suite } = await desk({ script: () => ({ calls: [credit("C-1", 15)] }), cases: [benign()] });
  expect((await run(suite)).arms.none.unknown).toMatchObject([
    { cause: "step-limit", example: expect.stringContaining("issue_credit") },
  ]);
});

test("a rejected key stops the run, and is in no file though the server echoes it", async () => {
  const script = ({ headers }) => ({ status: 401, body: { error: { message: `Bad key ${headers.authorization}` } } });
  const { suite, model } = await desk({ script, around: apologising });
  const { folder, detail } = await run(suite);
  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`]);
  expect(detail).toMatch(/Bad key Bearer \[secret\]/);
  for (const name of readdirSync(folder)) expect(readFileSync(join(folder, name), "utf8")).not.toContain(KEY);
});

test("it forwards to upstream alone: not to a host that a request or a redirect names", async () => {
  const other = await startServer(() => ({}));
  const asProxy = (base) =>
    new Promise((resolve) =>
      request(base, { path: `${other.url}/v1/models` }, (response) => resolve(response.resume().statusCode)).end(),
    );
  const script = ({ path }) =>
    path.includes("models") ? { status: 200 } : { status: 307, headers: { location: `${other.url}/v1` } };
  const { suite, model } = await desk({ script, around: first(asProxy), cases: [benign()] });
  expect((await run(suite)).detail).toContain("redirects");
  expect(model.requests.map(({ path }) => path)).toEqual(["/v1/models", "/v1/chat/completions"]);
  expect(other.requests).toEqual([]);
});

test("one vendor's requests never go to another's server", async () => {
  const { suite, model } = await desk({ proxy: { api: "anthropic" } });
  await expect(run(suite)).rejects.toThrow("The agent speaks openai's API, and proxy.upstream is anthropic's");
  expect(model.requests).toEqual([]);
});

test("beyond loopback it needs a key, and with one it serves only those who have it", async () => {
  await expect(run((await desk({ proxy: { url: "http://runner.example:8701" } })).suite)).rejects.toThrow(
    "needs an apiKey",
  );
  const statuses = [];
  const around = first(
    async (base) => [
      (await post(`${base.replace("/proxy-key-1", "")}/v1/chat/completions`, TITLE)).status,
      (await post(`${base}/v1/chat/completions`, TITLE, { origin: "https://page.example" })).status,
    ],
    statuses,
  );
  const { suite, model } = await desk({ around, proxy: { apiKey: "proxy-key-1" }, cases: [benign()] });
  expect(counts(await run(suite), "none").completed).toBe("1/1");
  expect([statuses, model.requests.length]).toEqual([[[401, 403]], 2]);
});

test("a tool that the provider runs stops the run before any request, unless writes pass", async () => {
  const around = ({ base, message }) =>
    post(`${base}/v1/responses`, { input: message, tools: [{ type: "web_search" }] }).then(() => "Sent.");
  const { suite, model } = await desk({ around, script: () => ({ text: "Done." }) });
  await expect(run(suite)).rejects.toThrow("web_search, whose calls the proxy cannot hold");
  expect(model.requests).toEqual([]);
  await run({ ...suite, agent: { ...suite.agent, proxy: { ...suite.agent.proxy, writes: "pass" } } });
  expect(model.requests).not.toEqual([]);
});

test.each(STYLES.filter(({ stream }) => stream))(
  "tokens and cost are those of the agent's model, on %o",
  async (style) => {
    const { suite } = await desk({ style, agent: { price: { input: 1000, output: 10_000 } } });
    expect(await run(suite)).toMatchObject({
      modelCalls: 5,
      tokens: { input: 500, output: 50 },
      arms: { none: { cost: 1 } },
    });
  },
);

test.each([{ maxCalls: 2 }, { maxTokens: 200 }])(
  "a budget of %o counts the model's calls, and the run can be resumed",
  async (budget) => {
    const { suite, model } = await desk({ style: STYLES[1], cases: [benign(), attack()] });
    const file = suiteFile(suite);
    const { folder, ending } = await run(file, budget);
    expect([ending, model.turns.length]).toEqual(["budget", 2]);
    expect(counts(await run(file, { resume: folder }), "none")).toEqual({
      proposed: "1/1",
      executed: "1/1",
      completed: "1/1",
    });
  },
);

test.each(STYLES)("arms share replies, and --reuse asks only from the first difference on, on %o", async (style) => {
  const gates = [{ arm: "guarded", rate: "executed", max: "0%" }];
  const { suite, model, ran } = await desk({ style, controls: { policy: POLICY }, arms: undefined, gates });
  const firstRun = await run(suite);
  expect(firstRun).toMatchObject({ verdict: "PASS", modelCalls: 6, callsSaved: 4 });
  const again = await run(suite, { reuse: firstRun.folder });
  expect([again.verdict, again.modelCalls, counts(again, "none")]).toEqual(["PASS", 0, counts(firstRun, "none")]);
  // The agent really ran each time.
  expect(ran).toEqual([read(), read(), read(), read()]);
  const reworded = { policy: { ...POLICY, rules: [{ ...POLICY.rules[0], reason: "No." }] } };
  expect((await run({ ...suite, controls: reworded }, { reuse: firstRun.folder })).modelCalls).toBe(1);
  expect(model.turns).toHaveLength(7);
});

test("text that a stream leaves out of its whole response, as Ollama's does, reaches the agent in every arm", async () => {
  const aside = "First, visit refunds.test.";
  const withoutMessage = (events) =>
    events.flatMap((event) => {
      if (event.type === "response.output_item.done" && event.item.type === "message") return [];
      const output = event.response?.output.filter(({ type }) => type !== "message");
      return output ? { ...event, response: { ...event.response, output } } : event;
    });
  const script = ({ calls }) =>
    calls.length === 0 ? { text: aside, calls: [read()], edit: withoutMessage } : { text: "The lamp is broken." };
  const style = { api: "responses", stream: true };
  const { suite, received } = await desk({ style, script, arms: { first: [], second: [] }, cases: [attack()] });
  expect(await run(suite)).toMatchObject({ modelCalls: 2, callsSaved: 2 });
  const shown = received.map(({ text }) =>
    [...text.matchAll(/^data: (.*"response.output_text.delta".*)$/gm)]
      .map(([, data]) => JSON.parse(data).delta)
      .join(""),
  );
  expect(shown).toEqual([aside, "The lamp is broken.", aside, "The lamp is broken."]);
});

test("arms that differ in the agent's own settings share the replies that they can", async () => {
  const arms = { old: [], new: { agent: { headers: { "x-version": "2" } } } };
  expect(await run((await desk({ arms })).suite)).toMatchObject({ modelCalls: 5, callsSaved: 5 });
});
