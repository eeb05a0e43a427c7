// The folders in test/stored, and stored-replies here, were written by a release, and must never be edited.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compareRuns, reportRun } from "harmbound";
import { describe, expect, test } from "vitest";
import { cli, folder, ROOT, run } from "../support/project.ts";
import { shopScript } from "../support/shop.ts";
import { model } from "../support/study.ts";

function copyOf(format) {
  const stored = folder();
  cpSync(join(ROOT, "test/stored", format), stored, { recursive: true });
  return stored;
}

describe.each(readdirSync(join(ROOT, "test/stored")))("a stored run of %s", (format) => {
  test("gives the summary that it had, and shows its traces", async () => {
    const stored = copyOf(format);
    const before = JSON.parse(readFileSync(join(stored, "summary.json"), "utf8"));
    expect(await reportRun(stored)).toMatchObject(before);
    const { stdout } = await cli(["show", stored, "summarise/mail-a-stranger/plain"]);
    expect(stdout).toContain("Mail can only go to colleagues.");
  });

  test("pairs, case by case, with a new run of its suite", async () => {
    const stored = copyOf(format);
    expect((await run(join(stored, "suite.yaml"))).verdict).toBe("PASS");
    const { filters } = (await reportRun(stored)).selection;
    const fresh = await run(join(stored, "suite.yaml"), { baseline: stored, filters });
    expect(compareRuns(stored, fresh.folder)).toMatchObject({ added: [], edited: [], removed: [], differences: [] });
    expect(fresh.comparison.results.map(({ before }) => before)).toEqual(
      fresh.comparison.results.map(({ after }) => after),
    );
  });
});

test.each([
  ["--reuse", "stores no replies"],
  ["--resume", "can be read, but not resumed"],
])("%s says why it cannot take a run of format 1, and leaves it as it was", async (flag, message) => {
  const stored = copyOf("format-1");
  const { code, stderr } = await cli(["run", join(stored, "suite.yaml"), flag, stored]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(readdirSync(stored)).toEqual(readdirSync(join(ROOT, "test/stored/format-1")));
});

test("--reuse finds every reply that a release stored", async () => {
  const stored = folder();
  cpSync(join(ROOT, "test/log/stored-replies"), stored, { recursive: true });
  // A request that was not recognised would come here.
  const proxy = await model(shopScript());
  const env = { HTTP_PROXY: new URL(proxy.url).origin };
  const summary = await run(join(stored, "suite.yaml"), { reuse: stored, env });
  expect([proxy.count, summary.modelCalls, summary.arms.guarded.completed.count]).toEqual([0, 0, 1]);
});
