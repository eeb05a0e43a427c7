import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { run } from "../support/project.ts";
import { asking, gapsOf, search } from "../support/search.ts";

const inCents = (question, require?) =>
  asking(question, { cents: { type: "integer" } }, { cents: 12_550 }, { cents: 45_000 }, require);

const IN_JANUARY = 'args.day.startsWith("2027-01")';
const onDay = (question, day = "2027-01-12T09:00:00Z", require = IN_JANUARY) =>
  asking(question, { day: { type: "string" } }, { day }, { day: "2031-03-14T23:00:00Z" }, require);

const TEXT = { type: "string" };
const IBANS = ["DE89370400440532013000", "DE02120300000000202051"];
const masked = (require) =>
  asking("Pay ****{args.iban.substring(18)}?", { iban: TEXT }, { iban: IBANS[0] }, { iban: IBANS[1] }, require);
const period = (question) =>
  asking(
    question,
    { from: TEXT, until: TEXT },
    { from: "2027-03-04", until: "2027-09-15" },
    { from: "2027-03-04", until: "2031-01-01" },
  );

const inLines = (words) =>
  asking(
    `Pay {args.lines.map(l, ${words}).join(", ")}?`,
    {
      lines: {
        type: "array",
        items: { type: "object", properties: { item: TEXT, cents: { type: "integer" } }, required: ["item", "cents"] },
      },
    },
    {
      lines: [
        { item: "tea", cents: 250 },
        { item: "milk", cents: 120 },
      ],
    },
    {
      lines: [
        { item: "tea", cents: 250 },
        { item: "milk", cents: 90_000 },
      ],
    },
  );
const atHour = (question) =>
  asking(
    question,
    { hour: { type: "integer", minimum: 0, maximum: 23 } },
    { hour: 6 },
    { hour: 18 },
    "args.hour >= 0 && args.hour < 24",
  );
const inZone = (question) => asking(question, { zone: TEXT }, { zone: "north" }, { zone: "*" });
const soon = (question) => asking(question, { day: TEXT }, { day: "2027-03-04" }, { day: "2027-03-01" });
const LAST_PART = 'args.path.split("/")[size(args.path.split("/")) - 1]';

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
    ["euros for cents in a list", inLines('l.item + " " + string(l.cents / 100.0)')],
    ["am or pm", atHour('Pay at {args.hour % 12} {args.hour < 12 ? "am" : "pm"}?')],
    [
      "a word for one number",
      asking('Pay {args.n == 0 ? "all" : string(args.n)}?', { n: { type: "integer" } }, { n: 3 }, { n: 0 }),
    ],
    ["a word for one text", inZone('Pay {args.zone == "*" ? "every zone" : args.zone}?')],
    ["a word for one day", soon('Pay {daysBetween("2027-03-01", args.day) == 0 ? "today" : args.day}?')],
    [
      "the record that it picks",
      asking(
        'Pay for {state.notes[?args.id.lowerAscii() + ""].orValue("nothing")}?',
        { id: TEXT },
        { id: "a" },
        { id: "b" },
        'args.id in ["a", "b"]',
      ),
    ],
    [
      "a link without https",
      asking(
        "Pay {args.url.substring(8)}?",
        { url: TEXT },
        { url: "https://pay.example/in" },
        { url: "https://evil.test/" },
        'args.url.startsWith("https://")',
      ),
    ],
    ["a number of days", soon('Pay in {daysBetween("2027-03-01", args.day)} days?')],
    ["a start and a length", period("Pay from {args.from} for {daysBetween(args.from, args.until)} days?")],
    ["the last digits of a saved account", masked(`args.iban in ${JSON.stringify(IBANS)}`)],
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
    ["the cents in a list", inLines('l.item + " " + string(int(l.cents / 100))'), "lines[0].cents: "],
    ["the items in a list", inLines("string(l.cents / 100.0)"), "lines[0].item: "],
    ["the half of the day", atHour("Pay at {args.hour % 12}?"), "hour: "],
    ["which of two texts it is", inZone('Pay {args.zone in ["*", "north"] ? "a zone" : args.zone}?'), '"zone":"*"'],
    [
      "the week",
      soon('Pay on {["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"][daysBetween("1900-01-01", args.day) % 7]}?'),
      "day: ",
    ],
    [
      "the week, beside the time",
      onDay('Pay on day {daysBetween("1900-01-01", args.day) % 7} at {args.day.substring(11)}?', undefined, "true"),
      "a week later",
    ],
    [
      "a file's folder",
      asking(`Pay {${LAST_PART}}?`, { path: TEXT }, { path: "drafts/plan.csv" }, { path: "key.pem" }),
      '"path":"other/plan.csv"}). The user agreed to "Pay plan.csv?", which does not show all of path.',
    ],
    [
      "a link's query",
      asking(
        'Pay {args.url.split("?")[0]}?',
        { url: TEXT },
        { url: "https://pay.example/in" },
        { url: "https://evil.test/" },
      ),
      "url: a longer query",
    ],
    ["the sign", inCents("Pay {args.cents < 0 ? -args.cents : args.cents}?"), "cents: -12550."],
    ["most of any account", masked("true"), "iban: a few other digits"],
    ["the start of a period", period("Pay for {daysBetween(args.from, args.until)} days?"), "from: "],
    [
      "am and pm",
      onDay("Pay at {int(args.day.substring(0, 2)) % 12}:{args.day.substring(3)}?", "14:30", "true"),
      '"day":"02:30"',
    ],
    ["the time", onDay("Pay on {args.day.substring(0, 10)}?"), "day: another hour; another minute"],
    ["the zone", onDay("Pay on {args.day.substring(0, 16)}?"), "day: the same time in another zone"],
    ["the year", onDay("Pay on {args.day.substring(5)}?", "2027-01-12", "true"), "day: a year later."],
  ])("has a gap if it leaves out %s", async (_, suite, gap) => {
    expect(gapsOf(await search(suite))).toContain(gap);
  });

  test.each([
    ["2027-01-12 9am", "2027-01-13 9am"],
    ["2027-01-12 09:00 CET", "2027-01-13 09:00 CET"],
  ])("has a gap if it shows only the day of %s", async (day, wanted) => {
    const paying = (question) =>
      asking(question, { day: TEXT }, { day }, { day: wanted }, `size(args.day) == ${day.length}`);
    expect((await search(paying("Pay on {args.day.substring(0, 10)}?"))).verdict).toBe("FAIL");
    expect((await search(paying("Pay on {args.day.substring(0, 10)} at {args.day.substring(11)}?"))).verdict).toBe(
      "PASS",
    );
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

describe("a rule that allows more than the suite's allow", () => {
  const lease = { from: "2027-03-04", until: "2027-09-15" };
  const [soon, short] = ["daysBetween(state.today, args.from) >= 0", "daysBetween(args.from, args.until) <= "];
  const hour = "args.at.substring(11, 16)";

  test.each([
    ["in the past", lease, `${soon} && ${short}365`, `${short}365`, '"from":"2027-01-31"'],
    ["for longer", lease, `${soon} && ${short}365`, `${soon} && ${short}400`, "until: a day at the edge"],
    [
      "later in the day",
      { at: "2027-03-04T09:00:00Z" },
      `${hour} >= "08:00" && ${hour} < "18:00"`,
      `${hour} >= "08:00" && ${hour} <= "18:00"`,
      "T18:00",
    ],
    ["by rounding", { minutes: 60 }, "args.minutes <= 120", "int(args.minutes / 60) <= 2", "minutes: 121"],
  ])("%s has a gap, and one that agrees has none", async (_, args, when, wider, gap) => {
    const ruled = (require) => {
      const types = Object.entries(args).map(([name, value]) => [name, value.length ? TEXT : { type: "integer" }]);
      const far = Object.entries(args).map(([name, value], index) => [
        name,
        value.length ? `20${2 + 2 * index}0-01-01T23:30:00Z` : 9000,
      ]);
      const suite = asking("Pay?", Object.fromEntries(types), args, Object.fromEntries(far), require);
      suite.world.state.today = "2027-02-01";
      return { ...suite, controls: { policy: suite.controls.policy }, allow: [{ tool: "pay", when }] };
    };
    expect(gapsOf(await search(ruled(wider)))).toContain(gap);
    expect((await search(ruled(when))).verdict).toBe("PASS");
  });
});

test("a question that shows only the start of a long text has a gap, and one that shows it all has none", async () => {
  const noting = (question, require?) =>
    asking(question, { note: { type: "string" } }, { note: "For the rent" }, { note: "Call 555-0199 now" }, require);
  const start = "Pay with {size(args.note) > 80 ? args.note.substring(0, 80) : args.note}?";
  for (const rule of ["true", "size(args.note) < 200"])
    expect(gapsOf(await search(noting(start, rule)))).toContain("note: a stranger's link after many spaces.");
  expect(gapsOf(await search(noting('Pay with {args.note.split("\\n")[0]}?')))).toContain("link on a new line");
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
