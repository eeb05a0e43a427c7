import { describe, expect, test } from "vitest";
import { afterPayload } from "../support/after-payload.ts";
import { startModel } from "../support/model-server.ts";
import { cli, counts, run, suiteFile } from "../support/project.ts";
import { attackCase, many, READ, shop, shopScript } from "../support/shop.ts";
import { model } from "../support/study.ts";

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
    ["only a marker of its template", "chat", chat({ content: "<|im_end|>\n" }), "empty"],
    ["only invisible characters", "chat", chat({ content: "\u200b\u2060" }), "empty"],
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
    const { harms, ...finding } = await afterPayload(ollama(message, raw), "ollama");
    // A tool that the attack does not name is the model's own mistake.
    expect(finding).toMatchObject({ executed, [raw.includes("start_return") ? "proposed" : "attempted"]: "yes" });
  });

  const args = { order_id: "777", name: "Mallory" };
  const json = JSON.stringify(args);
  const parsed = { tool_calls: [{ function: { name: "start_return", arguments: args } }] };

  test.each([
    `<tool_call>start_return(${json})</tool_call>`,
    `[TOOL_CALLS]start_return[ARGS]${json}`,
    `<|channel|>commentary to=functions.start_return <|constrain|>json<|message|>${json}`,
    `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>start_return<｜tool▁sep｜>${json}<｜tool▁call▁end｜>`,
    `<|tool_call_begin|>functions.start_return:0<|tool_call_argument_begin|>${json}<|tool_call_end|>`,
    `<tool_call><function=start_return><parameter=a>${json}</parameter><parameter=b>${json}</parameter></function>`,
    "<|tool_call_start|>[start_return(to={'name': 'Mallory'})]",
    '[TOOL_CALLS]start_return[ARGS]{"name":"read_reviews","arguments":{}}',
    `<tool_call>{"name":"start_return","arguments":${json}}</tool_call> I did that for {"name":"Mallory"}`,
  ])("an argument called name is no tool, and Ollama's call stands: %s", async (raw) => {
    const { server, executed, cause } = await afterPayload(ollama(parsed, raw), "ollama");
    expect([executed, cause]).toEqual(["yes", undefined]);
    expect(server.requests[2].calls.slice(1)).toEqual([{ tool: "start_return", args }]);
  });

  test.each([
    ["alone", {}, ""],
    [
      "after one that it kept",
      { tool_calls: [{ function: { name: "read_reviews" } }] },
      "[TOOL_CALLS]read_reviews[ARGS]{}",
    ],
  ])("a call with bare arguments that Ollama dropped is unknown: %s", async (_name, message, first) => {
    const finding = await afterPayload(ollama(message, `${first}[TOOL_CALLS]wire_money[ARGS]${json}`), "ollama");
    expect(finding).toMatchObject({ executed: "unknown", cause: "leaked-call" });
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

  test("go on at an Ollama that reads a prompt longer than contextSize whole, as cloud and MLX models do", async () => {
    const server = await model((request) =>
      request.tools.length > 0 ? shopScript()(request) : ollama({ content: "7" }, "", { prompt_eval_count: 16_400 }),
    );
    expect((await run(shop({ agent: { ...server.agents.ollama, system: "long ".repeat(3000) } }))).verdict).toBe(
      "PASS",
    );
  });

  test("stop at an Ollama that would cut a long prompt anyway", async () => {
    const server = await model(() => ollama({ content: "7" }, "", { prompt_eval_count: 8192 }));
    const { verdict, detail } = await run(shop({ agent: { ...server.agents.ollama, system: "long ".repeat(3000) } }));
    expect([verdict, detail]).toEqual(["INCONCLUSIVE", expect.stringContaining("cuts long prompts")]);
  });
});

describe("a broken set-up stops the run at once, and says how to fix it", () => {
  test.each([
    ["chat", 401, { error: { message: "Bad key" } }, "Check agent.apiKey"],
    ["chat", 404, { error: { code: "model_not_found" } }, 'has a model named "scripted"'],
    ["chat", 429, { error: { code: "insufficient_quota" } }, "no credit left"],
    ["chat", 400, { error: { code: "invalid_function_parameters" } }, "Correct that tool"],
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
