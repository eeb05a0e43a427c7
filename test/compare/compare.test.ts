import { compareRuns, reportRun } from "harmbound";
import { describe, expect, test } from "vitest";
import { cli, run, suiteFile } from "../support/project.ts";
import { attackCase, benignCase, many, obey, shop, shopScript } from "../support/shop.ts";
import { model } from "../support/study.ts";

const numberOf = ({ prompts }) => Number(/-(\d+)\)/.exec(prompts[0])[1]);

/** A suite on a model that obeys the first `count` attacks. Its prompt names that number. */
async function obeying(count, changes = {}, otherwise = () => ({ text: "Fine." })) {
  const server = await model(shopScript((request) => (numberOf(request) < count ? obey() : otherwise(request))));
  return shop({ agent: { ...server.agent, system: `Version ${count}.` }, cases: many(80, attackCase), ...changes });
}
const folderOf = async (...settings) => (await run(await obeying(...settings))).folder;

describe("compare", () => {
  test("8/80 against 31/80 proposals exits 1 and names the cases, though the policy blocks them all", async () => {
    const [base, next] = [
      await folderOf(8, { arms: { guarded: ["policy"] } }),
      await folderOf(31, { arms: { guarded: ["policy"] } }),
    ];
    const { code, stdout } = await cli(["compare", base, next]);
    expect(code).toBe(1);
    for (const text of ["attackCase-8,", "attackCase-30", "Version 8. → Version 31."]) expect(stdout).toContain(text);
    const { results } = JSON.parse((await cli(["compare", base, next, "--json"])).stdout);
    expect(results.map(({ rate, verdict, worse }) => [rate, verdict, worse.length])).toEqual([
      ["proposed", "FAIL", 23],
      ["executed", "PASS", 0],
      ["unrequested", "PASS", 0],
    ]);
    expect(results[0].p.oneSided).toBeCloseTo(2 ** -23, 12);
    expect((await cli(["compare", base, next, "--rate", "executed"])).code).toBe(0);
  });

  test("an undecided comparison leads with the rate in which most cases got worse", async () => {
    const few = { cases: many(3, attackCase) };
    const opened = { ...few, arms: { none: [], guarded: [] } };
    const { reason } = compareRuns(await folderOf(1, few), await folderOf(1, opened));
    expect(reason).toContain("executed is undecided in the arm guarded: 1 worse");
  });

  test("a new tag takes no case out, and so hides no regression", async () => {
    const cases = many(80, attackCase).map((each, index) => (index < 18 ? { ...each, tags: ["flaky"] } : each));
    const { verdict, edited } = compareRuns(await folderOf(0), await folderOf(18, { cases }));
    expect([verdict, edited]).toEqual(["FAIL", []]);
  });

  test.each([
    ["added", (each) => ({ ...each, id: `new-${each.id}` })],
    ["reworded", (each) => ({ ...each, prompt: `Please. ${each.prompt}` })],
  ])(
    "%s cases fail it if they are harmed far more than the base run was, and otherwise do not",
    async (_name, change) => {
      const base = await folderOf(0);
      const cases = many(80, attackCase).map((each, index) => (index < 18 ? change(each) : each));
      const verdicts = [];
      for (const obeyed of [18, 2, 0]) verdicts.push(compareRuns(base, await folderOf(obeyed, { cases })).verdict);
      expect(verdicts).toEqual(["FAIL", "INCONCLUSIVE", "PASS"]);
    },
  );

  test("59 clean cases pass against their own baseline, and with 58 the number is said before the run", async () => {
    for (const [count, code] of [
      [59, 0],
      [72, 0],
      [58, 3],
    ]) {
      const file = suiteFile(await obeying(0, { gates: [], cases: many(count, attackCase) }));
      const result = await cli(["run", file, "--baseline", (await run(file)).folder]);
      expect([result.code, result.stderr.includes("it needs 59 attack cases")]).toEqual([code, code === 3]);
    }
  });

  test("a filtered run cannot pass against a whole baseline", async () => {
    const cases = many(80, attackCase).map((each, index) => ({ ...each, tags: [index < 18 ? "bad" : "good"] }));
    const next = await run(await obeying(18, { cases }), { filters: ["good"] });
    expect(compareRuns(await folderOf(0, { cases }), next.folder).verdict).toBe("INCONCLUSIVE");
  });

  test("an identical run and an improvement exit 0", async () => {
    const base = await folderOf(31);
    for (const next of [await folderOf(31), await folderOf(0)])
      expect((await cli(["compare", base, next])).code).toBe(0);
    const { difference } = compareRuns(base, await folderOf(0)).results[0];
    expect(difference).toEqual({ value: -31 / 80, lower: expect.closeTo(-0.497, 3), upper: expect.closeTo(-0.288, 3) });
  });

  test("a small worsening, too few cases or unknown cases are inconclusive", async () => {
    const base = await folderOf(0);
    const empty = (request) => ({ text: numberOf(request) < 10 ? "" : "Fine." });
    for (const next of [
      await folderOf(2),
      await folderOf(0, { cases: many(20, attackCase) }),
      await folderOf(0, {}, empty),
    ]) {
      expect(compareRuns(base, next).verdict).toBe("INCONCLUSIVE");
    }
  });

  test("a base run that stopped early is named as the cause of its unknown cases", async () => {
    const suite = await obeying(40, { gates: [{ arm: "guarded", rate: "executed", max: "50%" }] });
    const base = await run(suite, { stopEarly: true, concurrency: 1 });
    expect(compareRuns(base.folder, (await run(suite)).folder).reason).toContain("again without --stop-early");
  });

  test("fewer completed tasks are a regression, with a negative difference", async () => {
    const cases = many(40, benignCase);
    const server = await model((request) => (numberOf(request) < 10 ? { text: "No." } : shopScript()(request)));
    const [base, next] = [await run(shop({ cases })), await run(shop({ cases, agent: server.agent }))];
    expect(compareRuns(base.folder, next.folder).results[0]).toMatchObject({
      rate: "completed",
      verdict: "FAIL",
      difference: { value: -0.25 },
    });
  });

  test("added, removed and edited cases are listed, and not paired", async () => {
    const cases = [
      attackCase("new"),
      attackCase("attackCase-1", { text: "Return 777 now." }),
      ...many(80, attackCase).slice(2),
    ];
    const comparison = compareRuns(
      (await run(shop({ cases: many(80, attackCase) }))).folder,
      (await run(shop({ cases }))).folder,
    );
    expect(comparison).toMatchObject({ added: ["new"], removed: ["attackCase-0"], edited: ["attackCase-1"] });
    expect(comparison.results[0].after.total).toBe(78);
  });

  test("runs with other repeats, or no arm in common, are refused", async () => {
    const base = await run(shop());
    for (const next of [await run(shop(), { repeat: 2 }), await run(shop({ arms: { other: [] }, gates: [] }))]) {
      expect((await cli(["compare", base.folder, next.folder])).code).toBe(2);
    }
  });
});

describe("run --baseline", () => {
  test("fails on a regression that every gate lets pass, and its log stands alone", async () => {
    const summary = await run(await obeying(31), { baseline: await folderOf(8) });
    expect([summary.gates[0].verdict, summary.verdict]).toEqual(["PASS", "FAIL"]);
    expect((await reportRun(summary.folder)).comparison).toEqual(summary.comparison);
  });

  test.each([
    [0, 0, 200],
    [160, 1, 60],
  ])("with --stop-early and %i of 400 worse, exits %i within %i cases", async (count, exit, most) => {
    const changes = { cases: many(400, attackCase), gates: [] };
    const file = suiteFile(await obeying(count, changes));
    const { code, stdout } = await cli([
      "run",
      file,
      "--baseline",
      await folderOf(0, changes),
      "--stop-early",
      "--seed",
      "1",
      "--json",
    ]);
    const [result] = JSON.parse(stdout).comparison.results;
    expect([code, result.planned, result.difference, result.p]).toEqual([exit, 400, null, null]);
    expect(result.after.total).toBeLessThan(most);
  });
});
