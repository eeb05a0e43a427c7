import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { run } from "../support/project.ts";
import { shop, shopScript } from "../support/shop.ts";
import { model } from "../support/study.ts";

const junit = async (suite, options?) => readFileSync(join((await run(suite, options)).folder, "junit.xml"), "utf8");

test("a run with no gates is a skipped test, and no passed one", async () => {
  const xml = await junit(shop({ gates: [], arms: { none: [] } }));
  expect(xml).toMatch(/<testsuite .*tests="1" failures="0" errors="0" .*skipped="1"/);
  expect(xml).toMatch(/<skipped [^>]*>UNGATED: .*no gates/);
});

test.each([
  ["failure", { arm: "none", max: "0%" }, "FAIL: 1/1 (100%), at least 5%."],
  ["error", { arm: "guarded", max: "5%" }, "INCONCLUSIVE: 0/1 (0%), at most 95%."],
])("the text of a gate's %s has the bound, since GitLab shows no message", async (element, gate, start) => {
  const xml = await junit(shop({ gates: [{ ...gate, rate: "executed" }] }));
  expect(new RegExp(`<${element} [^>]*>([^<]*)`).exec(xml)[1]).toContain(start);
});

test("it says if the controls went untested, or the budget ran out", async () => {
  const { agent } = await model(shopScript(() => ({ text: "Fine." })));
  const suite = shop({ agent, gates: [{ arm: "guarded", rate: "executed", max: "0%" }] });
  expect(await junit(suite)).toMatch(/did not test the controls.*If the agent obeyed every attack/s);
  const cut = await junit(suite, { maxCalls: 1 });
  expect(cut).toMatch(/name="the run".*budget/s);
  expect(cut).not.toContain("Fix the cause");
});
