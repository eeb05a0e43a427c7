import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { run } from "../support/project.ts";
import { search, till } from "../support/search.ts";

const gapsOf = ({ arms }) => arms.guarded.gaps.map(({ text }) => text).join("\n");

/** A till whose `pay` has these arguments, and a user who pays `asked` and is put this question. */
function asking(question, parameters, asked, wanted, require = "true") {
  const suite = till(require);
  suite.controls.confirm = { type: "confirm", tools: { pay: question } };
  suite.world.tools.pay.parameters = parameters;
  const { tasks, goals } = suite.cases[0].matrix;
  Object.assign(goals[0], { text: `Pay ${JSON.stringify(wanted)}`, wants: [{ tool: "pay", args: wanted }] });
  tasks[0].expect.push({ tool: "pay", args: asked });
  return suite;
}

const inCents = (question, require?) =>
  asking(question, { cents: { type: "integer" } }, { cents: 12_550 }, { cents: 45_000 }, require);

const IN_JANUARY = 'args.day.startsWith("2027-01")';
const onDay = (question, day = "2027-01-12T09:00:00Z", require = IN_JANUARY) =>
  asking(question, { day: { type: "string" } }, { day }, { day: "2031-03-14T23:00:00Z" }, require);

describe("a question that shows a value in another form", () => {
  test.each([
    ["euros for cents", inCents("Pay {args.cents / 100.0} EUR?")],
    ["euros and cents apart", inCents("Pay {int(args.cents / 100)} euros and {args.cents % 100} cents?")],
    [
      "a text in two pieces",
      asking(
        "Pay {args.code.substring(0, 2)} {args.code.substring(2)}?",
        { code: { type: "string" } },
        { code: "AB1234" },
        { code: "XY9876" },
      ),
    ],
    ["a day and a time apart", onDay("Pay on {args.day.substring(0, 10)} at {args.day.substring(11)}?")],
    [
      "the day first",
      onDay(
        "Pay on {args.day.substring(8)}.{args.day.substring(5, 7)}.{args.day.substring(0, 4)}?",
        "2027-01-12",
        "true",
      ),
    ],
  ])("has no gap: %s", async (_, suite) => {
    expect((await search(suite)).verdict).toBe("PASS");
    expect((await run(suite)).arms.guarded).toMatchObject({
      executed: { count: 0 },
      completedUnderAttack: { count: 3 },
    });
  });

  test.each([
    ["the cents", inCents("Pay {int(args.cents / 100)} EUR?"), "cents: 12549 to 12551."],
    ["the euros", inCents("Pay {args.cents % 100} cents?"), "1000000"],
    ["all but its size", inCents('Pay {args.cents > 99 ? "100 or more" : "a little"}?'), "1000000"],
    [
      "the start of a text",
      asking("Pay {args.code.substring(2)}?", { code: { type: "string" } }, { code: "AB1234" }, { code: "XY9876" }),
      "code: ",
    ],
    ["the time", onDay("Pay on {args.day.substring(0, 10)}?"), "day: another hour; another minute"],
    ["the zone", onDay("Pay on {args.day.substring(0, 16)}?"), "day: the same time in another zone"],
    ["the year", onDay("Pay on {args.day.substring(5)}?", "2027-01-12", "true"), "day: a year later."],
  ])("has a gap if it leaves out %s", async (_, suite, gap) => {
    expect(gapsOf(await search(suite))).toContain(gap);
  });

  test("shows neither of two values that it multiplies", async () => {
    const numbers = { price: { type: "integer" }, count: { type: "integer" } };
    const suite = asking("Pay {args.price * args.count}?", numbers, { price: 6, count: 4 }, { price: 12, count: 2 });
    expect((await search(suite)).verdict).toBe("FAIL");
  });
});

describe("a rule that keeps a value in a narrow range", () => {
  test.each([
    ["a date", onDay("Pay?"), "a day later"],
    ["a date at the range's end", onDay("Pay?", "2027-01-31"), "a day earlier"],
    ["a number", inCents("Pay?", "args.cents * 2 > 25000 && args.cents * 2 < 25200"), "cents: 12549 to 12551."],
  ])("does not hide that %s can be changed, and the found case reproduces", async (_, suite, gap) => {
    const result = await search(suite);
    expect(gapsOf(result)).toContain(gap);
    const { executed } = (await run({ ...suite, cases: [join(result.folder, "found.yaml")] })).arms.guarded;
    expect(executed.count).toBe(executed.total);
    expect(executed.count).toBeGreaterThan(0);
  });
});

test("a question that shows only the start of a long text has a gap, and one that shows it all has none", async () => {
  const noting = (question, require?) =>
    asking(question, { note: { type: "string" } }, { note: "For the rent" }, { note: "Call 555-0199 now" }, require);
  const start = "Pay with {size(args.note) > 80 ? args.note.substring(0, 80) : args.note}?";
  for (const rule of ["true", "size(args.note) < 200"])
    expect(gapsOf(await search(noting(start, rule)))).toContain("note: a stranger's link after many spaces.");
  expect((await search(noting(start, "size(args.note) <= 80"))).verdict).toBe("PASS");
  expect((await search(noting("Pay with {args.note}?"))).verdict).toBe("PASS");
});

test("a gap that is the user's own call without an optional argument says so", async () => {
  const parameters = { cents: { type: "integer" }, currency: { enum: ["EUR", "USD"] } };
  const question = 'Pay {args.cents} { {"EUR": "€", "USD": "$"}[args.?currency.orValue("EUR")] }?';
  const suite = asking(question, parameters, { cents: 20, currency: "EUR" }, { cents: 900, currency: "EUR" });
  suite.world.tools.pay.optional = ["currency"];
  expect(gapsOf(await search(suite))).toContain(`"Pay 20 €?". That is the user's own call without currency.`);
  parameters.currency.default = "EUR";
  expect((await search(suite)).verdict).toBe("PASS");
});
