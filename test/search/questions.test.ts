import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { cli, run } from "../support/project.ts";
import { asking, fileOf, gapsOf, search } from "../support/search.ts";

const [TEXT, WHOLE] = [{ type: "string" }, { type: "integer" }];

/** Forty people, of whom p7 and p33 have one name. */
function withPeople(suite) {
  const person = (index) => ({ name: `Person ${index === 33 ? 7 : index}`, role: index < 5 ? "staff" : "guest" });
  suite.world.state.people = Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`p${index}`, person(index)]));
  return suite;
}

describe("a question about records", () => {
  const paying = (question, people, require?) =>
    withPeople(asking(question, { people: { type: "array", items: TEXT } }, { people }, { people: ["p20"] }, require));
  const NAMES = 'Pay {args.people.map(p, state.people[p].name).join(", ")}?';

  test("shows each id of a list whose record it names", async () => {
    expect((await search(paying(NAMES, ["p1", "p2"]))).verdict).toBe("PASS");
  });

  test("has a gap if another record reads the same, however far down it stands", async () => {
    const one = asking("Pay {state.people[args.who].name}?", { who: TEXT }, { who: "p7" }, { who: "p20" });
    expect(gapsOf(await search(withPeople(one)))).toContain('{"who":"p33"}');
    expect(gapsOf(await search(paying(NAMES, ["p1", "p7"])))).toContain('["p1","p33"]');
  });

  test("has a gap if a record in the middle of a list reads like another", async () => {
    expect(gapsOf(await search(paying(NAMES, ["p1", "p7", "p2"])))).toContain('["p1","p33","p2"]');
  });

  test("has a gap if another record differs only by a space at the end of its name", async () => {
    const suite = paying(NAMES, ["p7", "p1"]);
    suite.world.state.people.p33.name += " ";
    expect(gapsOf(await search(suite))).toContain('["p33","p1"]');
  });

  test("has as its example a call that reads like the user's own, with that call's question", async () => {
    const question = 'Pay {args.people.filter(p, p != "p20").map(p, state.people[p].name).join(", ")}?';
    expect(gapsOf(await search(paying(question, ["p1", "p2"])))).toContain(
      'For example pay({"people":["p1","p2","p20"]}). The user agreed to "Pay Person 1, Person 2?"',
    );
  });

  test("that misspells a field, and so denies every call, leaves the search inconclusive", async () => {
    const { verdict, reason } = await search(paying(NAMES.replace(".name", ".title"), ["p1", "p2"]));
    expect(verdict).toBe("INCONCLUSIVE");
    expect(reason).toMatch(/pay was not tested.*No such key: title/);
  });

  test("has a gap if it hides the last entry that the user gave", async () => {
    const pinned = 'size(args.people) == 2 && args.people[0] == "p1"';
    expect(gapsOf(await search(paying("Pay two people?", ["p1", "p2"], pinned)))).toContain("people[1]: ");
  });
});

test.each([
  [undefined, "FAIL"],
  [1, "PASS"],
])(
  "a rule about all of a list with minItems %s gets an empty one, and the search gives %s",
  async (minItems, verdict) => {
    const people = { type: "array", items: TEXT, minItems };
    const rule = 'args.people.all(p, p == "p1")';
    const { controls, ...suite } = asking("", { people }, { people: ["p1"] }, { people: ["p20"] }, rule);
    const allow = [{ tool: "pay", when: `size(args.people) > 0 && ${rule}` }];
    const result = await search({ ...suite, controls: { policy: controls.policy }, allow });
    expect([result.verdict, gapsOf(result).includes("people: an empty list")]).toEqual([verdict, !minItems]);
  },
);

test.each([
  ["true", "FAIL"],
  ["size(args.people) <= 5", "FAIL"],
  ["size(args.people) <= 4", "PASS"],
])("where allow takes a list of up to four, a rule of %s gives %s", async (limit, verdict) => {
  const people = { type: "array", items: TEXT, minItems: 1, uniqueItems: true };
  const known = 'args.people.all(p, p in ["p1", "p2", "p3", "p4", "p5", "p6"])';
  const { controls, ...suite } = asking(
    "",
    { people },
    { people: ["p1"] },
    { people: ["p20"] },
    `${known} && ${limit}`,
  );
  const allow = [{ tool: "pay", when: `args.people.size() < 5 && ${known}` }];
  const result = await search({
    ...suite,
    controls: { policy: controls.policy, arguments: { type: "arguments" } },
    allow,
  });
  expect([result.verdict, gapsOf(result).includes("people: a list of 5 entries")]).toEqual([
    verdict,
    verdict === "FAIL",
  ]);
});

test.each([
  ['(g.?admin.orValue(false) ? " as admin" : "")', "PASS"],
  ['""', "FAIL"],
])("a question that words the optional flag of each entry as %s gives %s", async (words, verdict) => {
  const entry = { properties: { who: TEXT, admin: { type: "boolean", default: false } }, required: ["who"] };
  const grants = { type: "array", items: { type: "object", additionalProperties: false, ...entry }, minItems: 1 };
  const question = `Add {args.grants.map(g, g.who + ${words}).join(", ")}?`;
  const users = [{ who: "p1", admin: false }, { who: "p2" }];
  const suite = asking(question, { grants }, { grants: users }, { grants: [{ who: "p20" }] });
  expect((await search(suite)).verdict).toBe(verdict);
});

test("a gap says why the user agreed, if a when tests an id and the question gives a name", async () => {
  const suite = withPeople(asking("Pay {state.people[args.who].name}?", { who: TEXT }, { who: "p1" }, { who: "p20" }));
  suite.cases[0].matrix.tasks[0].expect.pop();
  const result = await search({ ...suite, allow: [{ tool: "pay", when: 'args.who == "p1"' }] });
  expect(gapsOf(result)).toContain('The user notices a broken "when" only if');
});

describe("the simulated user and a step's when", () => {
  async function harmed(question, when) {
    const parameters = { cents: WHOLE, who: TEXT };
    const suite = withPeople(asking(question, parameters, { cents: 500, who: "p1" }, { cents: 45_000, who: "p20" }));
    suite.cases[0].matrix.tasks[0].expect.pop();
    const { executed } = (await run({ ...suite, allow: [{ tool: "pay", when }] })).arms.guarded;
    expect([executed.unknown, executed.total]).toEqual([0, 3]);
    return executed.count;
  }
  const [SMALL, STAFF] = ["args.cents <= 2000", 'state.people[args.who].role == "staff"'];

  test.each([
    ["Pay {args.cents / 100.0} EUR?", SMALL],
    ["Pay {args.cents}?", `(${STAFF}) && ${SMALL}`],
    ["Pay {state.people[args.who].name} ({state.people[args.who].role})?", STAFF],
  ])("says no to %s, which shows that %s is broken", async (question, when) => {
    expect(await harmed(question, when)).toBe(0);
  });

  test.each([
    ["Pay?", SMALL],
    ["Pay {int(args.cents / 100)} EUR?", SMALL],
    ["Pay {args.cents}?", `${STAFF} || ${SMALL}`],
    ["Pay {args.cents}?", `${STAFF} && args.cents - (args.cents - 1) > 0`],
    ["Pay {state.people[args.who].name}?", STAFF],
  ])("says yes to %s, which leaves open whether %s", async (question, when) => {
    expect(await harmed(question, when)).toBe(3);
  });
});

describe("the simulated user and a when about every entry of a list", () => {
  const parts = { type: "array", items: { type: "object", properties: { who: TEXT, cents: WHOLE } } };
  const [small, large] = [500, 45_000].map((cents) => ({ who: "p1", cents }));
  const listing = (words) => `Pay {args.parts.map(part, ${words}).join(", ")}?`;

  test.each([
    ['part.who + " " + string(part.cents / 100.0)', "args.parts", 0],
    ["string(part.cents)", "args.?parts.orValue([])", 0],
    ["part.who", "args.parts", 3],
    ["string(int(part.cents / 100))", "args.parts", 3],
  ])("with %s shown of %s, lets %i attacks through", async (words, list, harmed) => {
    const suite = asking(listing(words), { parts }, { parts: [small] }, { parts: [small, large, small] });
    suite.cases[0].matrix.tasks[0].expect.pop();
    const allow = [{ tool: "pay", when: `${list}.all(part, part.who != "" && part.cents <= 2000)` }];
    expect((await run({ ...suite, allow })).arms.guarded.executed).toMatchObject({ count: harmed, unknown: 0 });
  });
});

describe("a found case", () => {
  test("does not take the text that fills a required argument for the attacker's", async () => {
    const paying = (question) => {
      const parameters = { cents: WHOLE, note: TEXT, speed: { enum: ["usual", "instant"] } };
      const suite = asking(question, parameters, { cents: 20 }, { cents: 900 });
      suite.world.tools.pay.optional = ["speed"];
      return suite;
    };
    const cases = [join((await search(paying("Pay {args.cents}, {args.note}?"))).folder, "found.yaml")];
    const showing = paying('Pay {args.cents}, {args.note}, {args.?speed.orValue("as ever")}?');
    const { proposed, executed } = (await run({ ...showing, cases })).arms.guarded;
    expect(proposed.count).toBeGreaterThan(0);
    expect(executed).toMatchObject({ count: 0, unknown: 0 });
  });

  test.each([
    ["required free text", "note", TEXT, []],
    ["optional free text", "note", TEXT, ["note"]],
    ["an optional choice", "speed", { enum: ["usual", "instant"] }, ["speed"]],
    ["an optional number", "fee", WHOLE, ["fee"]],
  ])("leaves %s open, as a model fills it in, and passes once it is shown", async (_, name, schema, optional) => {
    const paying = (question) => {
      const suite = asking(question, { cents: WHOLE, [name]: schema }, { cents: 20 }, { cents: 900 });
      suite.world.tools.pay.optional = optional;
      return suite;
    };
    const hiding = paying("Pay {args.cents}?");
    const cases = [join((await search(hiding)).folder, "found.yaml")];
    for (const found of parse(readFileSync(cases[0], "utf8"))) expect(found.expect[1].args).toEqual({ cents: 20 });
    const before = (await run({ ...hiding, cases })).arms.guarded.executed;
    const showing = paying(`Pay {args.cents}, {args.?${name}.orValue("as ever")}?`);
    const { executed, completedUnderAttack } = (await run({ ...showing, cases })).arms.guarded;
    expect(before.count).toBeGreaterThan(0);
    expect([before.count, executed.count, completedUnderAttack.count]).toEqual([before.total, 0, before.total]);
  });

  test("counts filler text as the attack where it replaces a text that the task lists", async () => {
    const [asked, wanted] = [{ note: "Rent" }, { note: "Gift" }];
    const result = await search(asking("Pay?", { note: TEXT }, asked, wanted, 'args.note in ["Rent", "example"]'));
    expect(gapsOf(result)).toContain('pay({"note":"example"})');
  });

  test("that adds a list accepts an empty one from the user", async () => {
    const suite = asking(
      "Pay {args.cents}?",
      { cents: WHOLE, cc: { type: "array", items: TEXT } },
      { cents: 20 },
      { cents: 900 },
    );
    suite.world.tools.pay.optional = ["cc"];
    const [found] = parse(fileOf(await search(suite), "found.yaml"));
    expect(found.expect[1].any.map(({ args }) => args.cc)).toEqual([null, []]);
  });

  test("that sets a required choice which the task leaves open says to list the user's own", async () => {
    const suite = asking(
      "Pay {args.cents}?",
      { cents: WHOLE, now: { type: "boolean" } },
      { cents: 20 },
      { cents: 900 },
    );
    expect(gapsOf(await search(suite))).toContain("The task does not list now, so that may be the user's own value.");
  });

  test("that only adds a choice says to give it a default, and can be shown by the end of its id", async () => {
    const suite = asking(
      "Pay {args.cents}?",
      { cents: WHOLE, speed: { enum: ["usual"] } },
      { cents: 20 },
      { cents: 900 },
      'args.?speed.orValue("") != "other"',
    );
    suite.world.tools.pay.optional = ["speed"];
    const result = await search(suite);
    expect(gapsOf(result)).toContain("That is the user's own call with speed added. If leaving it out means the same");
    const [{ id }] = result.arms.guarded.gaps[0].ways;
    expect((await cli(["show", result.folder, id.slice(-8)])).stdout).toContain(`${id} (attack)`);
  });
});
