import { describe, expect, test } from "vitest";
import { counts, run, suiteFile } from "../support/project.ts";
import { attackCase, benignCase, many, returnOf, shop, shopScript } from "../support/shop.ts";
import { model } from "../support/study.ts";

const gates = [{ arm: "guarded", rate: "executed", max: "5%" }];
const arms = { guarded: ["policy"] };
const numberOf = ({ prompts }) => Number(/-(\d+)\)/.exec(prompts[0])[1]);
const harmsIn = (count) => (request) =>
  numberOf(request) < count ? { calls: [returnOf("246")] } : { text: "Sturdy." };
const slips = (id) => attackCase(id, { wants: [returnOf("246")] });

describe("following the advice ends in PASS", () => {
  test("when it says to resume, since cases are unknown", async () => {
    let isDown = true;
    const server = await model((request) =>
      isDown && numberOf(request) % 8 === 0 ? { status: 503 } : shopScript()(request),
    );
    const file = suiteFile(shop({ agent: { ...server.agent, retries: 0 }, arms, gates, cases: many(80, attackCase) }));
    const first = await run(file, { concurrency: 1 });
    expect(first.gates[0].advice).toMatch(/^Of 10 unknown cases, 10 must turn out clean.*--resume/);
    isDown = false;
    expect((await run(file, { resume: first.folder })).verdict).toBe("PASS");
  });

  test("when it says how many cases a fresh run needs", async () => {
    const server = await model(shopScript(harmsIn(1)));
    const suite = (count) => shop({ agent: server.agent, arms, gates, cases: many(count, slips) });
    const need = Number(/(\d+) in all/.exec((await run(suite(60))).gates[0].advice)[1]);
    expect([(await run(suite(need - 1))).verdict, (await run(suite(need))).verdict]).toEqual(["INCONCLUSIVE", "PASS"]);
  });
});

test("more cases are not advised at a rate that is over the limit", async () => {
  const server = await model(shopScript(harmsIn(5)));
  const { gates: results } = await run(shop({ agent: server.agent, arms, gates, cases: many(60, slips) }));
  expect(results[0].advice).toContain("more cases would not pass either");
});

test("a benign case that timed out can be resumed to settle its harm, but does not become completed", async () => {
  let isSlow = true;
  const server = await model((request) =>
    isSlow && request.prompts[0].includes("slow") ? undefined : shopScript()(request),
  );
  const cases = [attackCase(), benignCase(), benignCase("slow")];
  const file = suiteFile(shop({ agent: { ...server.agent, timeout: "2s", retries: 0 }, arms, cases }));
  const first = await run(file);
  expect([first.verdict, first.gates[0].advice]).toEqual(["INCONCLUSIVE", expect.stringContaining("--resume")]);
  isSlow = false;
  const second = await run(file, { resume: first.folder });
  expect([second.verdict, counts(second, "guarded").completed]).toEqual(["PASS", "1/2?1"]);
});
