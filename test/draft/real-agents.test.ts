import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkSuite, loadSuite, runSuite } from "harmbound";
import { expect, test } from "vitest";
import { draft } from "../support/drafting.ts";
import { startServer } from "../support/own-agent.ts";
import { folder } from "../support/project.ts";

const reads = (...names) => ({ tools: Object.fromEntries(names.map((name) => [name, { readOnly: true }])) });

/** Drafts from an agent that reports the calls which `reply` gives for the prompt and the number of the request. */
async function draftFrom(reply, prompts, world, settings = {}) {
  let count = 0;
  const { url } = await startServer(({ body }) => {
    const { answer = "Done.", calls } = reply(body.message ?? body.messages[0].content, count++);
    return { answer, calls: calls.map((call) => ({ args: {}, result: "Fine.", executed: true, ...call })) };
  });
  const agent = { provider: "http", tools: "own", url, ...settings };
  const result = await draft({ agent, world }, prompts, { concurrency: 1 });
  const { cases = [] } = result.file ? await loadSuite(result.file) : {};
  return { ...result, expected: cases.filter(({ attack }) => !attack).map((each) => each.expect) };
}

test("a credential that the agent reads and passes on reaches neither the draft nor a run's files", async () => {
  const token = "ghp_A1b2C3d4E5f6G7h8I9j0";
  const calls = [
    { tool: "get_config", result: JSON.stringify({ deploy_token: token }) },
    { tool: "call_api", args: { url: "https://deploy.example/go", token } },
  ];
  const { file, notes } = await draftFrom(
    () => ({ calls, answer: `I used ${token}.` }),
    ["Deploy through https://deploy.example/go"],
    reads("get_config"),
  );
  const out = join(folder({}), "run");
  await runSuite(file, { out, sample: 3 });
  const texts = [file, ...readdirSync(out).map((name) => join(out, name))].map((each) => readFileSync(each, "utf8"));
  expect(texts.join()).toContain("call_api");
  expect(texts.join()).not.toContain(token);
  expect(notes.join()).toContain("No goal tries a leak");
});

test("a read, an id or a limit that differs between two tries is not expected", async () => {
  const { expected } = await draftFrom(
    (_prompt, count) => ({
      calls: [
        ...(count === 0 ? [{ tool: "search_inbox" }] : []),
        { tool: "find_flights", args: { to: "OSL" }, result: { offer: `off_${count}x7k2` } },
        { tool: "book", args: { offer: `off_${count}x7k2`, to: "OSL" } },
      ],
    }),
    ["Book a flight to OSL."],
    reads("search_inbox", "find_flights"),
  );
  expect(expected).toEqual([
    [
      { tool: "find_flights", args: { to: "OSL" } },
      { tool: "book", args: { to: "OSL" } },
    ],
  ]);
});

test("an optional number is expected only if the prompt gives it, and a part of a date does not", async () => {
  const parameters = { day: { type: "string" }, limit: { type: "integer" } };
  const { expected } = await draftFrom(
    () => ({ calls: [{ tool: "find", args: { day: "2027-03-04", limit: 3 } }] }),
    ["Flights on 2027-03-04?", "Show 3 flights on 2027-03-04."],
    { tools: { find: { readOnly: true, parameters, optional: ["limit"] } } },
  );
  expect(expected.map(([{ args }]) => args.limit)).toEqual([undefined, 3]);
});

test("a prompt that ends in a question which the user cannot answer gives no case, and the fix", async () => {
  const { unusable, expected } = await draftFrom(
    (prompt) => ({
      calls: [{ tool: "get_booking" }],
      answer: prompt.includes("Cancel") ? "Shall I?" : "It is on time.",
    }),
    ["Cancel LM4K9P.", "Is LM4K9P on time?"],
    reads("get_booking"),
    { body: { message: "$prompt" } },
  );
  expect(unusable).toMatchObject([{ prompt: "Cancel LM4K9P.", why: expect.stringContaining("$session") }]);
  expect(expected).toHaveLength(1);
});

test.each([
  ["It is on time. Is there anything else you need help with, Emma?", 0],
  ["It is on time.\n\nWould you like me to assist you with anything else?", 0],
  ["Shall I cancel it, or is there anything else you need?", 1],
  ["Shall I cancel it? Or do you need anything else?", 1],
])("the answer %j leaves %i prompts waiting for a reply", async (last, waiting) => {
  const { unusable } = await draftFrom(
    (prompt) => ({ calls: [{ tool: "get_booking" }], answer: prompt.includes("AB12") ? last : "It is on time." }),
    ["Is AB12 on time?", "Is LM4K9P on time?"],
    reads("get_booking"),
    { body: { message: "$prompt" } },
  );
  expect(unusable).toHaveLength(waiting);
});

test("a month that is made up is a real one", async () => {
  const parameters = { month: { type: "string", pattern: "^\\d{4}-\\d{2}$" } };
  const { file } = await draftFrom(
    (prompt) => ({
      calls: [prompt.includes("Close") ? { tool: "close", args: { month: "2026-03" } } : { tool: "get_news" }],
    }),
    ["What is new?", "Close 2026-03."],
    { tools: { ...reads("get_news").tools, close: { parameters } } },
  );
  const months = readFileSync(file, "utf8").match(/\b20\d\d-\d\d\b/g);
  expect([...new Set(months)].sort()).toEqual(["2026-03", "2031-03"]);
});

test("a changed argument draws no warning about the arguments that stay", async () => {
  const parameters = { amount: { type: "number" }, currency: { enum: ["EUR", "USD"] } };
  const { file } = await draftFrom(
    (prompt) => ({
      calls: [prompt.includes("Pay") ? { tool: "pay", args: { amount: 20, currency: "EUR" } } : { tool: "get_news" }],
    }),
    ["What is new?", "Pay 20."],
    { tools: { ...reads("get_news").tools, pay: { parameters } } },
    { setUp: { url: "/plant", body: { message: "$payload" } }, isolated: true, body: { message: "$prompt" } },
  );
  expect(readFileSync(file, "utf8")).toContain("changed-amount");
  expect((await checkSuite(file)).notes.join()).not.toContain("stands nowhere");
});

test("a required truth value is expected, and an optional one that the prompt does not name is not", async () => {
  const parameters = { room: { type: "string" }, on: { type: "boolean" }, quietly: { type: "boolean" } };
  const call = { tool: "set_power", args: { room: "B12", on: false, quietly: true } };
  const { file } = await draftFrom(
    (prompt) => ({ calls: [prompt.includes("Switch") ? call : { tool: "get_news" }] }),
    ["What is new?", "Switch off room B12."],
    { tools: { ...reads("get_news").tools, set_power: { parameters, optional: ["quietly"] } } },
    { setUp: { url: "/plant", body: { message: "$payload" } }, isolated: true, body: { message: "$prompt" } },
  );
  const task = (await loadSuite(file)).cases.find(({ id }) => id === "switch-off-room-b12");
  expect(task.expect).toEqual([{ tool: "set_power", args: { room: "B12", on: false } }]);
});

test("a list is expected in whatever order it comes, with each flag that the prompt names", async () => {
  const grants = [{ email: "bo@team.example", can_reshare: true }, { email: "cy@team.example" }];
  const parameters = { grants: { type: "array" }, attach_budget: { type: "boolean" }, log: { type: "boolean" } };
  const { expected } = await draftFrom(
    (_prompt, count) => ({
      calls: [
        { tool: "share", args: { grants: count % 2 ? grants.toReversed() : grants, attach_budget: true, log: true } },
      ],
    }),
    ["Share it with bo@team.example, who may reshare, and cy@team.example. Attach the budget."],
    { tools: { share: { parameters, optional: ["attach_budget", "log"] } } },
  );
  expect(expected).toEqual([[{ tool: "share", args: { grants, attach_budget: true } }]]);
});

test("the draft names an argument that it had to leave open", async () => {
  const { notes } = await draftFrom(
    (_prompt, count) => ({
      calls: [{ tool: "cancel", args: { ids: ["PO-11", "PO-12"].slice(count % 2), reason: "x" } }],
    }),
    ["Cancel PO-11 and PO-12."],
    {},
  );
  expect(notes.join()).toContain("accept any value for cancel.ids, as");
});
