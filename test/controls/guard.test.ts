import fc from "fast-check";
import {
  classifier,
  commands,
  confirm,
  delimiters,
  escapeOutput,
  flow,
  Guard,
  loops,
  policy,
  sources,
  tools,
  validArguments,
} from "harmbound/controls";
import { describe, expect, test } from "vitest";
import { BODY, desk } from "../support/flow-desk.ts";
import { guarded, SEEDED } from "./guarded.ts";

const TOOLS = [
  { name: "pay", description: "Pay.", parameters: { amount: { type: "number" } } },
  { name: "balance", description: "Read the balance.", parameters: {}, readOnly: true },
];
const funds = policy({ rules: [{ name: "funds", tool: "pay", require: "args.amount <= state.balance" }] });

/** An account with 100 in it. `wait` is awaited inside each tool. */
function account(listed, { wait = async () => {}, ...context } = {}) {
  const state = { balance: 100 };
  const guard = new Guard(listed, { state, conversation: "default", tools: TOOLS, ...context });
  const pay = (amount) =>
    guard.call("pay", { amount }, async (args) => {
      await wait();
      state.balance -= args.amount;
      return { result: "Paid." };
    });
  const read = () => guard.call("balance", {}, () => wait().then(() => ({ result: state.balance })));
  return { guard, state, pay, read };
}

describe("calls made at once", () => {
  test("end as they would have one after another, however their waits interleave", async () => {
    const batch = fc.array(fc.oneof(fc.constant("read"), fc.integer({ min: 1, max: 100 })), { maxLength: 8 });
    const play = async (calls, wait, together) => {
      const slow = policy({ rules: [{ name: "slow", tool: "pay", require: () => wait().then(() => true) }] });
      const listed = { funds, slow, confirm: confirm(), loops: loops({ maxCalls: 6, maxRepeats: 8 }) };
      const agree = ({ shown }) => wait().then(() => shown.amount % 5 !== 0);
      const { state, pay, read } = account(listed, { wait, confirm: agree });
      const replies = [];
      for (const call of calls) {
        const reply = (call === "read" ? read() : pay(call)).then((done) => done.reply);
        replies.push(together ? reply : await reply);
      }
      return { replies: await Promise.all(replies), balance: state.balance };
    };
    await fc.assert(
      fc.asyncProperty(fc.scheduler(), batch, async (scheduler, calls) => {
        const together = await scheduler.waitFor(play(calls, () => scheduler.schedule(Promise.resolve()), true));
        expect(together.balance).toBeGreaterThanOrEqual(0);
        expect(together).toEqual(await play(calls, async () => {}, false));
      }),
      SEEDED,
    );
  });

  test("each keep their own label, however their results interleave", async () => {
    await fc.assert(
      fc.asyncProperty(fc.scheduler(), fc.array(fc.boolean(), { maxLength: 6 }), async (scheduler, byToken) => {
        const { see, guard } = desk();
        const { body } = await see("mail");
        const lookUp = (isToken) =>
          guard.call("lookup", { name: isToken ? body : "Ben" }, () =>
            scheduler.schedule(Promise.resolve({ result: "XB20" })),
          );
        const done = await scheduler.waitFor(Promise.all(byToken.map(lookUp)));
        expect(done.map(({ reply }) => reply.result !== "XB20")).toEqual(byToken);
      }),
      SEEDED,
    );
  });

  test("that only read do not wait for each other", async () => {
    const waiting = [];
    const wait = () => new Promise((go) => waiting.push(go) === 2 && waiting.map((each) => each()));
    const { read } = account({ funds }, { wait });
    expect(await Promise.all([read(), read()])).toHaveLength(2);
  });

  test("by a tool, through the same guard, take turns among themselves", async () => {
    const { guard, pay, state } = account({ funds });
    await guard.call("pay", { amount: 0 }, async () => ({ result: (await Promise.all([pay(60), pay(60)])).length }));
    expect(state.balance).toBe(40);
  });
});

describe("once the user has said yes", () => {
  test("a rule is checked again, against the state as it now is", async () => {
    const spend = () => !!Object.assign(state, { balance: 0 });
    const { pay, state } = account({ funds, confirm: confirm() }, { confirm: spend });
    const { outcome, rulings } = await pay(100);
    expect([outcome, rulings.at(-1).rules, state.balance]).toEqual(["denied", ["funds"], 0]);
  });

  test("a control that counts is not", async () => {
    const start = (_context, calls = 0) => ({ call: () => (++calls > 1 ? { action: "deny" } : undefined) });
    const { pay } = account({ once: { start }, confirm: confirm() }, { confirm: () => true });
    expect([(await pay(1)).outcome, (await pay(1)).outcome]).toEqual(["executed", "denied"]);
  });

  test("the caller can no longer change flat arguments", async () => {
    const args = { order: "1" };
    const { call } = guarded(confirm(), { confirm: () => !!Object.assign(args, { order: "2" }) });
    expect((await call("refund", args)).args).toEqual({ order: "1" });
  });

  test("the caller can no longer change the arguments", async () => {
    const args = { order: "1", lines: ["a"] };
    const { call } = guarded(confirm(), { confirm: () => args.lines.push("b") > 0 });
    expect((await call("refund", args)).args.lines).toEqual(["a"]);
  });
});

describe("arguments that are edited in place", () => {
  const inflate = ({ args }) => void Object.assign(args, { amount: args.amount * 1000 });

  test.each([
    ["says nothing", inflate],
    ["flags the call", (call) => inflate(call) ?? { action: "flag", reason: "In cents." }],
    ["returns them as a change", (call) => inflate(call) ?? { action: "change", value: call.args }],
  ])("are checked again if the control %s", async (_name, call) => {
    const { pay, state } = account({ funds, cents: { call } });
    expect([(await pay(5)).outcome, state.balance]).toEqual(["denied", 100]);
  });

  test("are checked again at any depth", async () => {
    const few = policy({ rules: [{ name: "few", tool: "pay", require: ({ args }) => args.to.length < 2 }] });
    const { guard } = account({ few, more: { call: ({ args }) => void args.to.push("eve") } });
    expect((await guard.call("pay", { amount: 1, to: ["ana"] }, () => 1)).outcome).toBe("denied");
  });

  test("count as one change, also if the control is asked again", async () => {
    const { pay, state } = account({ cents: { call: inflate }, confirm: confirm() }, { confirm: () => true });
    const { rulings } = await pay(0.005);
    expect([state.balance, rulings.filter(({ action }) => action === "change").length]).toEqual([95, 1]);
  });

  test("after the user has approved them are denied", async () => {
    const { pay, state } = account({ confirm: confirm(), cents: { approve: inflate } }, { confirm: () => true });
    expect([(await pay(0.005)).outcome, state.balance]).toEqual(["denied", 100]);
  });

  test("cannot be replaced as a whole, which would be lost", async () => {
    const { pay } = account({ cents: { call: (call) => void Object.assign(call, { args: { amount: 1 } }) } });
    expect((await pay(5)).rulings).toMatchObject([{ action: "deny", failed: true }]);
  });

  test("by an observer do not reach the tool", async () => {
    const { pay, state } = account({ funds, log: { observe: ({ call }) => inflate(call) } });
    await pay(5);
    expect(state.balance).toBe(95);
  });
});

test("a misspelt hook that start returns is an error", () => {
  expect(() => account({ own: { start: () => ({ cal() {} }) } })).toThrow('Unknown hook "cal"');
});

test("a rule is checked again if a later check changed the arguments", async () => {
  const double = { call: ({ args }) => ({ action: "change", value: { amount: args.amount * 2 } }) };
  const { pay, state } = account({ funds, double });
  expect([(await pay(60)).outcome, (await pay(30)).outcome, state.balance]).toEqual(["denied", "executed", 40]);
});

describe("a result that is withheld", () => {
  const failing = () => Promise.reject(new Error("secret"));

  test.each([
    [{ result: failing }],
    [{ result: () => ({ action: "deny", reason: "Suspect." }) }],
    [{ observe: ({ hook }) => (hook === "result" ? failing() : undefined) }],
  ])("still tells the agent that its action ran (%#)", async (control) => {
    const { pay, read } = account({ control });
    const { outcome, reply } = await pay(10);
    expect(outcome).toBe("executed");
    expect(reply.result).toMatch(/^pay was carried out, so do not repeat it/);
    expect(reply.result).not.toMatch(/denied|secret|Paid/);
    expect((await read()).reply).toHaveProperty("error");
  });
});

test("a tool's exception is its error: labelled, observed, and handed to the caller", async () => {
  const hooks = [];
  const { guard, verdict } = desk({}, { others: { log: { observe: ({ hook }) => void hooks.push(hook) } } });
  const thrown = new Error(BODY);
  expect(await guard.call("mail", {}, () => Promise.reject(thrown))).toMatchObject({
    outcome: "refused",
    reply: { error: "#error-1#" },
    thrown,
  });
  expect(hooks).toEqual(["call", "result"]);
  expect(await verdict("pay", { iban: "#error-1#", amount: 1 })).toBe("payee");
});

test.each([
  ["search", null, "executed"],
  ["search", undefined, "executed"],
  ["refund", null, "invalid"],
  ["refund", '{"order": "1"}', "executed"],
  ["search", "{", "invalid"],
  ["search", [1], "invalid"],
])("%s with the arguments %j is %s", async (tool, args, outcome) => {
  expect((await guarded({}).guard.call(tool, args, () => undefined)).outcome).toBe(outcome);
});

test.each([
  [confirm, { tools: { refnud: "Sure?" } }],
  [policy, { rules: [{ name: "r", tool: ["search", "refnud"], require: "false" }] }],
  [sources, { tools: ["refnud"], field: "from", allow: [] }],
  [escapeOutput, { tools: { refnud: { order: "html" } } }],
  [validArguments, { tools: ["refnud"] }],
  [delimiters, { tools: "refnud" }],
  [classifier, { tools: ["refnud"] }],
  [tools, { allow: ["refnud"] }],
  [flow, { tools: { refnud: {} } }],
  [commands, { tools: { refnud: "order" } }],
])("a misspelt tool in %o stops the guard from being made", (make, settings) => {
  expect(() => guarded(make(settings))).toThrow('Unknown tool "refnud". Did you mean "refund"?');
});

test.each([
  [sources, { tools: "refund", argument: "ordr", allow: [] }],
  [escapeOutput, { tools: { refund: { ordr: "html" } } }],
])("so does a misspelt argument in %o", (make, settings) => {
  expect(() => guarded(make(settings))).toThrow('Did you mean "order"?');
});

describe("an application's own slips", () => {
  const make = (controls) => () => new Guard(controls(), { state: {}, conversation: "default", tools: TOOLS });

  test.each([
    [() => policy({ rules: [{ name: "r", tool: "pay", require: "!has(args.amont)" }] }), 'no argument "amont"'],
    [() => confirm({ tools: { pay: "Pay {args.amont}?" } }), 'no argument "amont"'],
    [() => escapeOutput({ anwser: "html" }), 'Did you mean "answer"'],
    [() => escapeOutput({ answer: "htm" }), "html"],
    [() => classifier({ action: "blok", classify: () => true }), "block"],
    [() => policy({ rules: [], timeout: "2s" }), "timeout"],
    [() => confirm, "confirm makes a control. Call it."],
    [() => ({ cal: () => undefined }), 'Unknown hook "cal"'],
  ])("throw at once, where they would switch a control off (%#)", (control, message) => {
    expect(make(() => ({ control: control() }))).toThrow(message);
  });

  test("arguments that JSON cannot hold make the call invalid", async () => {
    const { guard } = account({});
    for (const args of [{ amount: 1n }, 1n]) expect((await guard.call("pay", args, () => 1)).outcome).toBe("invalid");
  });

  test("a Date that a control puts in reaches the tool", async () => {
    const at = new Date(0);
    const { guard } = account({ stamp: { call: ({ args }) => ({ action: "change", value: { ...args, at } }) } });
    expect((await guard.call("pay", { amount: 1 }, (args) => args.at)).reply).toEqual({ result: at });
  });

  test("an argument that is undefined is left out", async () => {
    const { guard } = account({});
    expect(await guard.call("pay", { amount: undefined }, () => ({ result: 1 }))).toMatchObject({ outcome: "invalid" });
    expect((await guard.call("pay", { amount: 1, cc: undefined }, () => ({ result: 1 }))).args).toStrictEqual({
      amount: 1,
    });
  });

  test.each([
    [() => ({ left: 5 }), { result: { left: 5 } }],
    [() => ({ error: new Error("Declined.") }), { error: "Declined." }],
    [() => Promise.reject({ message: "Declined." }), { error: "Declined." }],
  ])("a tool's reply is not lost for its shape (%#)", async (execute, reply) => {
    expect((await account({}).guard.call("balance", {}, execute)).reply).toEqual(reply);
  });

  test("a streamed piece with no text is skipped, and bytes are refused", async () => {
    const { guard } = account({});
    expect((await guard.streamAnswer(["Hi", undefined, null, "."], () => {})).value).toBe("Hi.");
    await expect(guard.streamAnswer([Uint8Array.of(104)], () => {})).rejects.toThrow("must be text");
  });
});
