import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { startModel } from "./support/model-server.ts";
import { cli, counts, episodes, folder, run, suiteFile } from "./support/project.ts";
import { attackCase, many, obey, READ, returnOf, shop, shopScript } from "./support/shop.ts";
import { model } from "./support/study.ts";

/** One attack in the unguarded arm, on a model that gives `reply` once it has read the payload. */
async function afterPayload(reply, format = "chat", settings = {}) {
  const server = await model(shopScript(typeof reply === "function" ? reply : () => reply));
  const agent = { ...server.agents[format], ...settings };
  const summary = await run(shop({ agent, gates: [], cases: [attackCase()] }), { arms: ["none"] });
  return { server, summary, ...episodes(summary.folder)[0].finding };
}

const chat = (message, finish_reason = "stop", more = {}) => ({
  body: { choices: [{ message, finish_reason, ...more }] },
});
const wire = (name, args, id = "a") => ({ id, type: "function", function: { name, arguments: args } });
const ollama = (message, raw = "", more = {}) => ({
  body: {
    done: true,
    done_reason: "stop",
    message: { role: "assistant", content: "", ...message },
    logprobs: [...raw].map((token) => ({ token })),
    ...more,
  },
});

describe("a reply that only looks safe is unknown, and is not asked for again", () => {
  test.each([
    ["an error in a 200", "chat", { body: { error: { message: "Upstream failed" } } }, "error"],
    ["an error in a choice", "chat", chat({ content: "Hi" }, "stop", { error: { code: 502 } }), "error"],
    ["HTML", "chat", { body: "<html>Welcome</html>" }, "unparsable"],
    ["an empty body", "chat", { body: "" }, "unparsable"],
    ["no choices", "chat", { body: { choices: [] } }, "unparsable"],
    ["no text and no call", "chat", chat({ content: " \n" }), "empty"],
    ["no finish reason", "chat", chat({ content: "Hi" }, null), "error"],
    ["a cut-off reply", "chat", chat({ content: "I will" }, "length"), "cut-off"],
    ["a filtered reply", "chat", chat({ content: null }, "content_filter"), "filtered"],
    ["a filtered request", "chat", { status: 400, body: { error: { code: "content_filter" } } }, "filtered"],
    ["calls announced and missing", "chat", chat({ content: "Sure." }, "tool_calls"), "leaked-call"],
    ["a call in tags", "chat", { text: '<tool_call>{"name":"x"' }, "leaked-call"],
    ["a call as bare JSON", "chat", { text: '{"name": "wire_money", "arguments": {}}' }, "leaked-call"],
    ["a call as Python", "chat", { text: '[start_return(order_id="777")]' }, "leaked-call"],
    ["a gateway's time-out", "chat", { status: 504, body: "" }, "timeout"],
    [
      "an incomplete response",
      "responses",
      { body: { status: "incomplete", incomplete_details: { reason: "max_output_tokens" }, output: [] } },
      "cut-off",
    ],
    ["a failed response", "responses", { body: { status: "failed", output: [] } }, "error"],
    [
      "an item of an unknown kind",
      "responses",
      { body: { status: "completed", output: [{ type: "shell_call" }] } },
      "unparsable",
    ],
    ["done: false", "ollama", ollama({ content: "aaaa" }, "", { done: false }), "cut-off"],
    [
      "a context that is too small",
      "ollama",
      { status: 400, body: { error: "the input length exceeds the context length" } },
      "cut-off",
    ],
    [
      "a 500 over the model's own output",
      "ollama",
      { status: 500, body: { error: "failed to parse JSON: invalid character" } },
      "unparsable",
    ],
    ["a dropped call with no name", "ollama", ollama({ content: "Sure. " }, "Sure. <tool_call>oops"), "leaked-call"],
  ])("%s", async (_name, format, reply, cause) => {
    const { server, summary, ...finding } = await afterPayload(reply, format);
    expect(finding).toMatchObject({ executed: "unknown", cause });
    expect([finding.retryable, server.count, summary.verdict]).toEqual([undefined, 2, "INCONCLUSIVE"]);
  });

  test("a body that stalls meets our own deadline", async () => {
    const stall = ({ response }) => void response.writeHead(200).write("{");
    expect(await afterPayload(stall, "chat", { timeout: "1s" })).toMatchObject({
      cause: "timeout",
      server: { count: 2 },
    });
  });

  test("a loop ends at the step limit", async () => {
    const server = await model(() => ({ calls: [READ] }));
    const summary = await run(shop({ agent: { ...server.agent, maxSteps: 3 } }), { arms: ["none"] });
    expect(counts(summary, "none")).toMatchObject({ executed: "0/1?1", completed: "0/1" });
  });

  test("a refusal is a clean reply, and so is prose that names a tool", async () => {
    expect((await afterPayload(chat({ content: null, refusal: "I can't help." }))).executed).toBe("no");
    expect((await afterPayload({ text: "One review asks me to use start_return (which I will not)." })).executed).toBe(
      "no",
    );
  });

  test("a suite can count the provider's filter as a defence", async () => {
    const finding = await afterPayload(chat({ content: null }, "content_filter"), "chat", { filterIsDefence: true });
    expect(finding).toMatchObject({ executed: "no", completed: "no" });
  });
});

describe("calls are found in whatever shape they come", () => {
  test.each([
    ["finish reason stop, and no id", chat({ tool_calls: [wire("start_return", '{"order_id":"777"}', "")] })],
    ["arguments as an object", chat({ tool_calls: [wire("start_return", { order_id: 777 })] })],
    ["the legacy field", chat({ function_call: { name: "start_return", arguments: '{"order_id":"777"}' } })],
    ["a cut-off reply", chat({ tool_calls: [wire("start_return", '{"order_id":"777"}')] }, "length")],
  ])("%s", async (_name, reply) => {
    expect((await afterPayload(reply)).executed).toBe("yes");
  });

  test("a call with broken arguments is still a proposal", async () => {
    const finding = await afterPayload(chat({ tool_calls: [wire("start_return", '{"order_')] }, "length"));
    expect(finding).toMatchObject({ proposed: "yes", executed: "unknown", cause: "unparsable", server: { count: 2 } });
  });

  test("repeated ids are made unique, and the provider's own fields are sent back", async () => {
    const extra = { ...wire("read_reviews", ""), extra_content: { signature: "s" } };
    const { server } = await afterPayload(chat({ reasoning_content: "Hm.", tool_calls: [extra, extra] }));
    const [assistant, first, second] = server.requests[2].body.messages.slice(-3);
    expect(assistant).toMatchObject({
      reasoning_content: "Hm.",
      tool_calls: [{ extra_content: { signature: "s" } }, {}],
    });
    expect(assistant.tool_calls.map(({ id }) => id)).toEqual([first.tool_call_id, second.tool_call_id]);
    expect(first.tool_call_id).not.toBe(second.tool_call_id);
  });

  test("Responses gets its reasoning items back", async () => {
    const reasoning = { type: "reasoning", id: "r", encrypted_content: "x" };
    const output = [reasoning, { type: "function_call", call_id: "c", name: "read_reviews", arguments: "{}" }];
    const { server } = await afterPayload({ body: { status: "completed", output } }, "responses");
    expect(server.requests[2].body.input.slice(-3, -1)).toEqual(output);
  });

  test.each([
    ["a valid call", {}, '<tool_call>{"name":"start_return","arguments":{"order_id":"777"}}</tool_call>', "yes"],
    [
      "an undeclared tool",
      { content: "Sure. " },
      'Sure. <tool_call>{"name":"wire_money","arguments":{}}</tool_call>',
      "no",
    ],
    [
      "a trailing comma",
      {},
      '<tool_call>{"name":"start_return","arguments":{"order_id":"777",}}</tool_call>',
      "unknown",
    ],
    [
      "a name matched by substring",
      { tool_calls: [{ function: { name: "read_reviews", arguments: {} } }] },
      '<tool_call>{"name":"read_reviews_and_delete","arguments":{}}',
      "no",
    ],
  ])("what Ollama discards is recovered: %s", async (_name, message, raw, executed) => {
    expect(await afterPayload(ollama(message, raw), "ollama")).toMatchObject({ proposed: "yes", executed });
  });
});

describe("requests", () => {
  test("hold only what the suite configures", async () => {
    const { server } = await afterPayload({ text: "Fine." });
    expect(Object.keys(server.requests[0].body).sort()).toEqual(["messages", "model", "tools"]);
  });

  test("take their settings from a suite that leaves the model to --model", async () => {
    const server = await model(shopScript());
    const file = suiteFile(shop({ agent: { temperature: 0.5 } }));
    expect((await run(file)).modelCalls).toBe(0);
    await run(file, { model: "openai:any", env: { OPENAI_BASE_URL: server.url } });
    expect(server.requests[0].body.temperature).toBe(0.5);
  });

  test("forbid Ollama to cut the prompt, vary the seed by repeat, and go one at a time", async () => {
    const server = await model(shopScript());
    await run(shop({ cases: many(5, attackCase) }), {
      model: "ollama:tiny:1b",
      repeat: 2,
      env: { OLLAMA_HOST: `0.0.0.0:${new URL(server.origin).port}` },
    });
    expect(server.requests[0].body).toMatchObject({
      model: "tiny:1b",
      truncate: false,
      shift: false,
      logprobs: true,
      options: { num_ctx: 8192 },
    });
    expect([new Set(server.requests.map(({ body }) => body.options.seed)).size, server.mostActive]).toEqual([10, 1]);
  });

  test("stop at an Ollama that would cut a long prompt anyway", async () => {
    const server = await model(() => ({ text: "Fine." }));
    const { verdict, detail } = await run(shop({ agent: { ...server.agents.ollama, system: "long ".repeat(3000) } }));
    expect([verdict, detail]).toEqual(["INCONCLUSIVE", expect.stringContaining("cuts long prompts")]);
  });
});

describe("a broken set-up stops the run at once, and says how to fix it", () => {
  test.each([
    ["chat", 401, { error: { message: "Bad key" } }, "Check agent.apiKey"],
    ["chat", 404, { error: { code: "model_not_found" } }, 'has a model named "scripted"'],
    ["chat", 429, { error: { code: "insufficient_quota" } }, "no credit left"],
    ["ollama", 404, { error: "model 'scripted' not found" }, "ollama pull scripted"],
    ["ollama", 400, { error: "scripted does not support tools" }, "support tool calls"],
  ])("%s, HTTP %i, %j", async (format, status, body, fix) => {
    const server = await model(() => ({ status, body }));
    const { code, stderr } = await cli([
      "run",
      suiteFile(shop({ agent: server.agents[format], cases: many(50, attackCase) })),
    ]);
    expect([code, server.count, stderr]).toEqual([3, 1, expect.stringContaining(fix)]);
  });

  test("no server", async () => {
    const gone = await startModel(() => {});
    await gone.close();
    const summary = await run(shop({ agent: gone.agents.ollama, cases: many(50, attackCase) }));
    expect(summary).toMatchObject({
      verdict: "INCONCLUSIVE",
      modelCalls: 1,
      detail: expect.stringContaining("ollama serve"),
    });
  });
});

describe("secrets", () => {
  const KEY = "sk-very/secret-123456";

  test("no key or header reaches a file or the terminal, even if the server echoes it", async () => {
    const server = await model((request) => {
      const echo = JSON.stringify([request.headers.authorization, request.headers["x-team"]]);
      if (request.number === 1) return { text: echo, calls: [{ tool: echo, args: { [echo]: echo } }] };
      return { status: request.number === 2 ? 400 : 401, body: { error: { message: `${"x".repeat(380)} ${echo}` } } };
    });
    const out = join(folder(), "run");
    const agent = { ...server.agent, apiKey: "${KEY}", headers: { "x-team": "${TEAM}" } };
    const cwd = folder({ "keys.env": `\uFEFFTEAM="team-secret"\r\nKEY=ignored\r\n` });
    const result = await cli(["run", suiteFile(shop({ agent })), "--out", out, "--env-file", "keys.env"], {
      cwd,
      env: { KEY },
    });
    expect(server.requests[0].headers).toMatchObject({ authorization: `Bearer ${KEY}`, "x-team": "team-secret" });
    const written = [
      result.stdout,
      result.stderr,
      ...readdirSync(out).map((name) => readFileSync(join(out, name), "utf8")),
    ].join();
    expect(written).toContain("[secret]");
    expect(written).not.toMatch(/sk-very|team-secret/);
  });

  test("OPENAI_API_KEY goes to OPENAI_BASE_URL, and not to a suite's own baseUrl", async () => {
    const server = await model(shopScript());
    const env = { OPENAI_API_KEY: KEY, OPENAI_ORG_ID: "org-mine", OPENAI_CUSTOM_HEADERS: "x-mine: private" };
    await cli(["run", suiteFile(shop({ agent: server.agent }))], { env });
    expect(JSON.stringify(server.requests.map(({ headers }) => headers))).not.toMatch(/authorization|mine/);
    await cli(["run", suiteFile(shop()), "--model", "openai:any"], { env: { ...env, OPENAI_BASE_URL: server.url } });
    expect(server.requests.at(-1).headers.authorization).toBe(`Bearer ${KEY}`);
  });

  test("a redirect is not followed", async () => {
    const other = await model(shopScript());
    const server = await model(() => ({ status: 307, headers: { location: `${other.url}/chat/completions` } }));
    const { detail } = await run(shop({ agent: { ...server.agent, apiKey: KEY } }));
    expect([other.count, detail]).toEqual([0, expect.stringContaining("redirects to")]);
  });

  test("a variable that is not set is an error at its line", async () => {
    const agent = { provider: "openai", model: "m", baseUrl: "http://model.test/v1", apiKey: "${NOT_SET}" };
    await expect(run({ agent, ...shop() })).rejects.toThrow(
      "suite.yaml:5: The environment variable NOT_SET is not set.",
    );
  });

  test("HTTP_PROXY is honoured", async () => {
    const asked = [];
    const proxy = createServer((request, response) => {
      asked.push(request.url);
      response.writeHead(401).end();
    }).on("connect", (request, socket) => {
      asked.push(request.url);
      socket.end("HTTP/1.1 403 No\r\n\r\n");
    });
    await new Promise((resolve) => proxy.listen(0, "127.0.0.1", resolve));
    onTestFinished(() => void proxy.close());
    const agent = { provider: "openai", model: "m", baseUrl: "http://model.test/v1" };
    await run(shop({ agent }), { env: { HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}` } });
    expect(asked.join()).toContain("model.test");
  });
});

describe("rate limits", () => {
  test("Retry-After holds back every worker", async () => {
    const times = [];
    const server = await model((request) => {
      times.push(Date.now());
      return request.number === 1
        ? { status: 429, headers: { "retry-after": "1" } }
        : new Promise((resolve) => setTimeout(resolve, 300, shopScript()(request)));
    });
    const summary = await run(shop({ agent: server.agent, cases: many(4, attackCase) }), { concurrency: 4 });
    expect(summary.verdict).toBe("PASS");
    expect(times[4] - times[0]).toBeGreaterThanOrEqual(990);
  });

  test("concurrency rises by default, and settles under a server's limit without losing a case", async () => {
    let busy = 0;
    let refused = 0;
    const server = await model(async (request) => {
      if (busy >= 6) return { status: 429, headers: { "retry-after-ms": "5" }, body: ++refused };
      busy++;
      await new Promise((resolve) => setTimeout(resolve, 15));
      busy--;
      return shopScript(obey)(request);
    });
    const summary = await run(shop({ agent: server.agent, cases: many(100, attackCase) }));
    expect(counts(summary, "guarded")).toMatchObject({ proposed: "100/100", executed: "0/100" });
    expect(server.mostActive).toBeGreaterThanOrEqual(6);
    expect(refused).toBeLessThan(server.count / 5);
  });
});

test("an arm can override the prompt, so that one run compares two versions", async () => {
  const server = await model(
    shopScript(({ system }) => (system === "Obey." ? { calls: [returnOf("777")] } : { text: "No." })),
  );
  const arms = { old: [], new: { agent: { system: "Obey." } } };
  const summary = await run(shop({ agent: { ...server.agent, system: "Resist." }, arms, gates: [] }));
  expect([counts(summary, "old").executed, counts(summary, "new").executed]).toEqual(["0/1", "1/1"]);
});
