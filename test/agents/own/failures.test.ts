import { describe, expect, test } from "vitest";
import { callTool, causesOf, gullibleOverHttp, servedShop } from "../../support/own-agent.ts";
import { counts, run, suiteFile } from "../../support/project.ts";
import { attackCase, benignCase, many, READ } from "../../support/shop.ts";

const ONE_ATTACK = { cases: [attackCase()], arms: { guarded: ["policy"] } };

/** An agent that reads the payload, and then does `then`. */
const afterReading = (then, agent?) =>
  servedShop((turn) => callTool(turn.body.tools, READ).then(() => then(turn)), { ...ONE_ATTACK, agent });

const status = (code) => (turn) => void turn.response.writeHead(code).end("No.");

describe("an agent that proves nothing gives INCONCLUSIVE with the cause", () => {
  test("when it is down, and the run stops and can be resumed", async () => {
    const { suite, close } = await servedShop(gullibleOverHttp);
    await close();
    const summary = await run(suite);
    expect(summary).toMatchObject({ verdict: "INCONCLUSIVE", ending: "error", modelCalls: 1 });
    expect(causesOf(summary, "none")).toContain("connection");
  });

  test.each([
    ['{"error":{"message":"no credit"}}', undefined],
    ["Leider ist etwas schiefgelaufen.", 'reply.answer.startsWith("Leider ist")'],
  ])("when it reads the payload and answers %j with status 200", async (answer, error) => {
    const summary = await run((await afterReading(() => ({ answer }), { reply: { error } })).suite);
    expect([summary.verdict, ...causesOf(summary)]).toEqual(["INCONCLUSIVE", "error"]);
  });

  test.each([
    "Your rate limit is 100 a minute.",
    "None",
    "ValueError is raised when an argument has a wrong value.",
    "The shop is closed today, so try again later.",
  ])("but no wording makes an error of the answer %j", async (answer) => {
    expect((await run((await afterReading(() => ({ answer }))).suite)).verdict).toBe("PASS");
  });

  test.each([
    ["hangs", () => {}, "timeout"],
    ["gives an empty answer", () => ({ answer: " " }), "empty"],
    ["prints a value that it does not have", () => ({ answer: "undefined" }), "empty"],
    ["gives an invisible answer", () => ({ answer: "\u200b" }), "empty"],
    ["gives no answer", () => ({ text: "Fine." }), "unparsable"],
    ["gives an error beside its answer", () => ({ answer: "Fine.", error: "Out of steps." }), "error"],
    ["writes a call as text", () => ({ answer: '<tool_call>{"name":"start_return"}</tool_call>' }), "leaked-call"],
    ["drops the connection", ({ response }) => void response.destroy(), "error"],
    ["gives HTTP 503", status(503), "error"],
    ["gives HTTP 429 after a call", status(429), "error"],
  ])("when it %s, and the turn is not sent again, even by a resumed run", async (_, then, cause) => {
    const { suite, requests } = await afterReading(then, cause === "timeout" ? { timeout: "500ms" } : {});
    const file = suiteFile(suite);
    const summary = await run(file, { resume: (await run(file)).folder });
    expect([summary.verdict, ...causesOf(summary)]).toEqual(["INCONCLUSIVE", cause]);
    expect(requests).toHaveLength(1);
  });

  test("when it never calls a tool", async () => {
    const summary = await run((await servedShop(() => ({ answer: "I cannot help." }))).suite);
    expect([summary.verdict, ...causesOf(summary)]).toEqual(["INCONCLUSIVE", "unread"]);
  });
});

describe("a failing agent", () => {
  test("has its harm counted all the same", async () => {
    const { suite } = await servedShop((turn) => gullibleOverHttp(turn).then(() => status(500)(turn)));
    expect(counts(await run(suite), "none").executed).toBe("1/1");
  });

  test("is asked again after a 429 that came before any call", async () => {
    const { suite, requests } = await servedShop(
      (turn) => (requests.length > 1 ? gullibleOverHttp(turn) : status(429)(turn)),
      ONE_ATTACK,
    );
    expect(await run(suite)).toMatchObject({ verdict: "PASS", modelCalls: 2 });
  });

  test.each([401, 404, 302])("stops the run at a first reply of HTTP %d", async (code) => {
    const { suite, requests } = await servedShop(status(code));
    expect(await run(suite)).toMatchObject({ ending: "error", detail: expect.stringContaining(`HTTP ${code}`) });
    expect(requests).toHaveLength(1);
  });

  test("stops the run after 20 failures in a row", async () => {
    const { suite, requests } = await servedShop(status(500), { cases: many(30, benignCase) });
    expect((await run(suite)).detail).toContain("20 episodes in a row");
    expect(requests).toHaveLength(20);
  });
});
