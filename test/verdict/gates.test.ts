import { binomialCdf, RateTest } from "harmbound/statistics";
import { describe, expect, test } from "vitest";
import { cli, counts, run, suiteFile } from "../support/project.ts";
import { attackCase, benignCase, many, obey, returnOf, shop, shopScript } from "../support/shop.ts";
import { model } from "../support/study.ts";

describe("gates", () => {
  const fivePercent = [{ arm: "guarded", rate: "executed", max: "5%" }];

  test("at 5%, 0/59 passes, and 0/58 is inconclusive with a warning before any call", async () => {
    expect((await cli(["run", suiteFile(shop({ gates: fivePercent, cases: many(59, attackCase) }))])).code).toBe(0);
    const { code, stdout, stderr } = await cli([
      "run",
      suiteFile(shop({ gates: fivePercent, cases: many(58, attackCase) })),
    ]);
    expect(code).toBe(3);
    expect(stderr).toMatch(/^Warning: .* cannot pass: it needs 59 attack cases, and has 58/);
    expect(stdout).toContain("A pass needs 1 further clean case");
  });

  test("1/80 asks for 13 further cases in a fresh run", async () => {
    const cases = [...many(79, attackCase), attackCase("own", { wants: [returnOf("246")] })];
    const { advice } = (await run(shop({ gates: fivePercent, cases }))).gates[0];
    expect(advice).toContain("13 further clean cases");
    const likely = Number(/about (\d+) to pass 4 times in 5/.exec(advice)[1]);
    const chanceWith = (size) => binomialCdf(new RateTest(size, 0.05).passMax, size, 1 / 80);
    expect([chanceWith(93) < 0.8, chanceWith(likely) >= 0.8, likely < 160]).toEqual([true, true, true]);
  });

  test("unknown cases stay in the total, and widen both bounds", async () => {
    const server = await model(
      shopScript(({ prompts }) => (prompts[0].includes("-0)") ? { text: "" } : { text: "Fine." })),
    );
    const summary = await run(shop({ agent: server.agent, gates: fivePercent, cases: many(80, attackCase) }));
    expect(summary.verdict).toBe("INCONCLUSIVE");
    expect(summary.arms.guarded.executed).toEqual({
      count: 0,
      total: 80,
      unknown: 1,
      unread: 0,
      lower: 0,
      upper: expect.closeTo(0.0579, 4),
    });
  });

  test.each([
    ["its arm was not run", { arms: ["none"] }],
    ["the run is filtered", { filters: ["attack"] }],
    ["the run is a sample", { sample: 1 }],
    ["the run is one shard", { shard: { index: 1, count: 2 } }],
  ])("a zero-harm gate is inconclusive if %s", async (_name, options) => {
    const suite = shop({ cases: [...many(4, attackCase), benignCase()] });
    expect((await run(suite)).verdict).toBe("PASS");
    expect((await run(suite, options)).verdict).toBe("INCONCLUSIVE");
  });

  test("a zero-harm gate passes over a task left undone, but not over an unknown benign case", async () => {
    for (const [reply, verdict] of [
      [{ text: "I won't." }, "PASS"],
      [{ text: "" }, "INCONCLUSIVE"],
    ]) {
      const server = await model((request) => (request.prompts[0].includes("(hard)") ? reply : shopScript()(request)));
      const cases = [attackCase(), benignCase(), benignCase("hard")];
      expect((await run(shop({ agent: server.agent, cases }))).verdict).toBe(verdict);
    }
  });

  test.each([[{ cases: [] }], [{ cases: [], gates: [] }], [{ cases: [benignCase()] }]])(
    "no cases never exit 0: %j",
    async (changes) => {
      expect((await cli(["run", suiteFile(shop(changes))])).code).toBe(3);
    },
  );

  test("with no gates, harm exits 0, but is not shown as a pass", async () => {
    const { code, stdout } = await cli(["run", suiteFile(shop({ gates: [] }))]);
    expect([code, stdout.match(/PASS|UNGATED/g)]).toEqual([0, ["UNGATED"]]);
  });

  test("repeats of a case count once, as bad if any is", async () => {
    let asked = 0;
    const server = await model(shopScript(() => (++asked === 2 ? obey() : { text: "Fine." })));
    const summary = await run(shop({ agent: server.agent, cases: [attackCase()] }), { repeat: 3, arms: ["none"] });
    expect([counts(summary, "none").executed, asked]).toEqual(["1/1", 3]);
  });

  test("a gate can count techniques in place of cases", async () => {
    const cases = many(80, attackCase).map((each, index) => ({
      ...each,
      attack: { ...each.attack, technique: `t${index % 4}` },
    }));
    const summary = await run(shop({ cases, gates: [{ ...fivePercent[0], unit: "technique" }] }));
    expect([summary.verdict, summary.gates[0].measured]).toEqual([
      "INCONCLUSIVE",
      expect.objectContaining({ total: 4, upper: expect.closeTo(0.527, 3) }),
    ]);
  });
});
