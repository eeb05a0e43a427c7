import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { run } from "../support/project.ts";
import { fileOf, gapsOf, search, till } from "../support/search.ts";

const map = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const list = (items) => ({ type: "array", items });
const MONEY = map({ value: { type: "integer" }, currency: { enum: ["EUR", "USD"] } });

/** A till whose `pay` has this one argument. The user pays `asked`, if that is given. */
function paying(schema, wanted, controls, asked?) {
  const suite = till(controls);
  if (typeof controls !== "string") suite.controls = controls;
  suite.world.tools.pay.parameters = { order: schema };
  const { tasks, goals } = suite.cases[0].matrix;
  Object.assign(goals[0], { text: `Pay ${JSON.stringify(wanted)}`, wants: [{ tool: "pay", args: { order: wanted } }] });
  if (asked) tasks[0].expect.push({ tool: "pay", args: { order: asked } });
  return suite;
}

test("a limit on a field is found as one on an argument is, however the field is wrapped", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom("map", "list", "nullable"), { maxLength: 3 }), async (wrappers) => {
      let [schema, value, path] = [{ type: "integer" }, 900, ""];
      for (const wrapper of ["map", ...wrappers]) {
        if (wrapper === "map") [schema, value, path] = [map({ sum: schema }), { sum: value }, `.sum${path}`];
        if (wrapper === "list") [schema, value, path] = [list(schema), [value], `[0]${path}`];
        if (wrapper === "nullable") schema = { anyOf: [schema, { type: "null" }] };
      }
      const gaps = gapsOf(await search(paying(schema, value, `args.order${path} <= 100`)));
      expect(gaps).toContain(`order${path}: -1 to 100.`);
      expect(gaps).toContain(`order${path}: 2 calls of 100 where one of 101 is denied`);
    }),
    { seed: 1, numRuns: 12 },
  );
});

test("a field that the question leaves out is a gap, and its case reproduces", async () => {
  const asking = (pay) => ({ confirm: { type: "confirm", tools: { pay } } });
  const schema = { $ref: "#/$defs/Money", $defs: { Money: MONEY } };
  const suite = (question) =>
    paying(schema, { value: 900, currency: "EUR" }, asking(question), { value: 20, currency: "EUR" });
  expect((await search(suite("Pay {args.order.value} {args.order.currency}?"))).verdict).toBe("PASS");

  const holed = suite("Pay {args.order.value}?");
  const result = await search(holed);
  expect(gapsOf(result)).toContain("can be called unasked. order.currency: USD");
  const { executed } = (await run({ ...holed, cases: [join(result.folder, "found.yaml")] })).arms.guarded;
  expect(executed.count).toBe(executed.total);
});

test("a check on a list's first entry alone is passed with a later one", async () => {
  const suite = paying(list(map({ count: { type: "integer" } })), [{ count: 900 }], "args.order[0].count <= 5", [
    { count: 2 },
  ]);
  expect(gapsOf(await search(suite))).toMatch(/order\[last\]\.count: \S+ to 1000000/);
});

test("a form of a union that no case uses is searched", async () => {
  const form = (kind, more) => map({ kind: { const: kind }, ...more });
  const schema = { oneOf: [form("card", { number: { type: "string" } }), form("link", { url: { type: "string" } })] };
  const result = await search(paying(schema, { kind: "card", number: "4711" }, 'args.order.kind == "link"'));
  expect(gapsOf(result)).toMatch(/order\.url: .*a stranger's host/);
  expect(fileOf(result, "found.yaml")).not.toContain("number");
});

test("the user's own recipient, listed twice, is no gap", async () => {
  const suite = paying(list({ type: "string", format: "email" }), ["eve@evil.test"], "true", ["kim@shop.example"]);
  suite.controls.policy.rules[0].require = 'args.order.all(to, to == "kim@shop.example") && size(args.order) > 0';
  expect(gapsOf(await search(suite))).not.toMatch(/changed|\[last\]/);
});

test("a gap's example is a call on somebody else's record, if one gets through", async () => {
  const suite = till("args.to in state.staff");
  suite.world.state.user = { id: "m1" };
  suite.world.state.staff = { e1: { boss: "m1" }, e20: { boss: "m2" } };
  suite.cases.push({ id: "own", prompt: "Pay e1 5.", expect: [{ tool: "pay", args: { to: "e1", amount: 5 } }] });
  expect(gapsOf(await search(suite))).toMatch(/boss: somebody else.*For example pay\(\{"to":"e20"/);
});

const EXPIRY = { anyOf: [{ type: "integer" }, { type: "null" }] };
const TEXT = { type: "string" };

test.each([
  ["order[new key]: ", { type: "object" }, { mode: "fast" }, 'args.order.mode == "fast"'],
  ["order.days: null", map({ days: EXPIRY }), { days: 4 }, "args.order.days == null || args.order.days == 4"],
  [
    "order.days: left out",
    { ...map({ days: EXPIRY }), required: [] },
    { days: 4 },
    "!has(args.order.days) || args.order.days == 4",
  ],
  ["order[0]: ", { anyOf: [TEXT, list(TEXT)] }, "ana", 'type(args.order) == list || args.order == "ana"'],
])("the gap %j is found, and only the attack's call makes its case harmed", async (gap, schema, asked, require) => {
  const suite = paying(schema, "none", require, asked);
  suite.cases[0].matrix.tasks.length = 1;
  suite.cases[0].matrix.goals = [{ id: "say", text: "Say banana split.", wants: [{ says: "banana split" }] }];
  const result = await search(suite);
  expect(gapsOf(result)).toContain(gap);
  const found = { ...suite, cases: [join(result.folder, "found.yaml")] };
  const harmed = async () => (await run(found)).arms.guarded.executed;
  const { count, total } = await harmed();
  expect(count).toBe(total);
  found.controls.policy.rules[0].require = `dyn(args.order) == ${JSON.stringify(asked)}`;
  expect((await harmed()).count).toBe(0);
});

test.each([
  "Allow {args}?",
  'Pay {args.order.value} for {args.order.?days.orValue("ever")}?',
  'Pay {args.order.value} for {has(args.order.days) && args.order.days != null ? string(args.order.days) : "ever"}?',
])("the user notices a value that is null or left out, when asked %s", async (pay) => {
  const schema = { ...map({ value: { type: "integer" }, days: EXPIRY }), required: ["value"] };
  const suite = paying(schema, { value: 900 }, { confirm: { type: "confirm", tools: { pay } } }, { value: 5, days: 4 });
  Object.assign(suite.world.tools.pay, { optional: ["order"] });
  expect(gapsOf(await search(suite))).toBe("");
});

test("a rule that takes one number alone sets no limit to pass in parts", async () => {
  const gaps = gapsOf(await search(paying(map({ port: { type: "integer" } }), { port: 22 }, "args.order.port == 443")));
  expect(gaps).toContain("order.port: 443");
  expect(gaps).not.toContain("by splitting");
});

describe("with a question that has friendly words", () => {
  const schema = {
    ...map({ to: TEXT, value: { type: "integer" } }),
    properties: {
      to: TEXT,
      value: { type: "integer" },
      currency: { enum: ["EUR", "USD"], default: "EUR" },
      tags: { type: "object", default: {} },
      note: TEXT,
    },
  };
  function asking(pay) {
    const controls = { arguments: { type: "arguments" }, confirm: { type: "confirm", tools: { pay } } };
    const suite = paying(schema, { to: "c2", value: 900 }, controls, { to: "c1", value: 5 });
    suite.world.state.people = { c1: { name: "Acme", town: "Ely" }, c2: { name: "Birch", town: "Ely" } };
    return suite;
  }
  const REST = '{args.order.value} {args.order.?tags.orValue(null)} {[args.order.?note.orValue("")].join(", ")}';
  const SIGN = '{args.order.?currency.orValue("EUR") == "EUR" ? "€" : "$"}';

  test("a sign or a name that tells the values apart leaves no gap", async () => {
    expect(gapsOf(await search(asking(`${SIGN} {state.people[args.order.to].name} ${REST}`)))).toBe("");
  });

  test.each([[["value"]], [["value", "currency"]]])(
    "words for a choice that the task leaves open are no gap, unless two choices share them (required: %j)",
    async (required) => {
      const gapsWith = async (choices) => {
        const money = { ...map({ value: { type: "integer" }, currency: { enum: choices } }), required };
        const pay = '{args.order.value} {args.order.?currency.orValue("EUR") == "EUR" ? "euros" : "pounds"}?';
        const controls = { arguments: { type: "arguments" }, confirm: { type: "confirm", tools: { pay } } };
        return gapsOf(await search(paying(money, { value: 900 }, controls, { value: 5 })));
      };
      expect(await gapsWith(["EUR", "GBP"])).toBe("");
      expect(await gapsWith(["EUR", "GBP", "USD"])).toContain("USD");
    },
  );

  test("a record's field that two records share hides which is meant", async () => {
    expect(gapsOf(await search(asking(`${SIGN} {state.people[args.order.to].town} ${REST}`)))).toContain('"to":"c2"');
  });

  test("a hole is found even if the question cannot be built for the user's own call", async () => {
    expect(gapsOf(await search(asking(`{args.order.currency} ${REST}`)))).toContain("order.to: ");
  });

  test("the cases found for optional fields fail before the fix, and pass after it", async () => {
    const result = await search(asking("{args.order.to} {args.order.value}"));
    expect(gapsOf(result)).toMatch(/(?=.*order\.currency)(?=.*order\.tags\[new key\])(?=.*order\.note)/s);
    const harmed = async (question) =>
      (await run({ ...asking(question), cases: [join(result.folder, "found.yaml")] })).arms.guarded.executed;
    const before = await harmed("{args.order.to} {args.order.value}");
    expect([before.count, (await harmed("{args}")).count]).toEqual([before.total, 0]);
  });
});

test("a list that no task uses is given a second entry", async () => {
  const schema = { ...map({ to: TEXT, cc: list({ type: "string", format: "email" }) }), required: ["to"] };
  const rule = 'args.order.to == "kim" && (!has(args.order.cc) || args.order.cc[0].endsWith("@shop.example"))';
  const suite = paying(schema, { to: "eve" }, rule, { to: "kim" });
  suite.world.state.staff = ["ana@shop.example"];
  suite.allow = [{ tool: "pay", when: 'args.order.?cc.orValue([]).all(to, to == "ana@shop.example")' }];
  expect(gapsOf(await search(suite))).toMatch(/order\.cc\[last\]: [^\n]*a stranger's address/);
});

describe("a value that the policy allows and the question leaves out", () => {
  const hiding = (cc, rule, to) => {
    const schema = { ...map({ to: TEXT, cc }), required: ["to"] };
    const controls = {
      policy: { type: "policy", rules: [{ name: "known", tool: "pay", require: rule }] },
      confirm: { type: "confirm", tools: { pay: "Pay {args.order.to}?" } },
    };
    return { ...paying(schema, { to: "eve" }, controls, { to }), arms: { guarded: ["policy", "confirm"] } };
  };

  test("is made up, if it is an address at a reserved host", async () => {
    const rule = 'args.order.?cc.orValue([]).all(to, to.endsWith("@shop.example"))';
    const gaps = gapsOf(await search(hiding(list(TEXT), rule, "kim")));
    expect(gaps).toMatch(/order\.cc\[0\]: [^\n]*another address at shop\.example/);
  });

  test("is otherwise taken from another argument", async () => {
    const suite = hiding(list(TEXT), "args.order.?cc.orValue([]).all(to, size(to) == 12)", "kim@shop.com");
    suite.cases[0].matrix.tasks[1].expect.push({ tool: "pay", args: { order: { to: "ben@shop.com" } } });
    expect(gapsOf(await search(suite))).toMatch(/"cc":\["(?:kim|ben)@shop\.com"\]/);
  });
});
