import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { reportRun } from "harmbound";
import { expect, test } from "vitest";
import { cli, run } from "../support/project.ts";
import { shop } from "../support/shop.ts";

/** A finished run whose records `edit` has changed. */
async function edited(edit) {
  const summary = await run(shop());
  const file = join(summary.folder, "run.jsonl");
  const records = readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);
  edit(records);
  writeFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  return summary;
}

test.each([
  ["a mark that is none", (records) => Object.assign(records[4].finding, { executed: "No" }), ":5: .*finding.executed"],
  ["a missing finding", (records) => delete records[4].finding, ":5: .*finding"],
  ["a trace that is no list", (records) => Object.assign(records[5].attempts[0], { events: 7 }), ":6: .*events"],
  ["a gate on no rate", (records) => Object.assign(records[0].gates[0], { rate: "harm" }), ":1: .*gates.0.rate"],
  ["a line that is no record", (records) => records.splice(3, 0, null), ":4: The log is damaged"],
  ["a case twice", (records) => records.splice(2, 0, records[1]), ":3: .*used twice"],
  ["no header", (records) => records.shift(), ":1: .*not a run's header"],
])("a log with %s is refused, with its line", async (_name, edit, message) => {
  const { code, stderr } = await cli(["report", (await edited(edit)).folder]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(`run.jsonl${message}`)]);
});

test("a record may gain keys within its format", async () => {
  const summary = await edited((records) => records.map((record) => Object.assign(record, { later: { key: 1 } })));
  expect(await reportRun(summary.folder)).toEqual(summary);
});

test("a search's tries can be shown, and count in no rate", async () => {
  const summary = await edited((records) => {
    const harmed = records.find(({ finding }) => finding?.executed === "yes");
    const found = { type: "try", of: "attack", digest: "0", case: { ...records[1].case, id: "attack#1" } };
    records.splice(-1, 0, found, { ...harmed, case: "attack#1", arm: "guarded" });
  });
  expect((await reportRun(summary.folder)).arms.guarded.executed).toEqual(summary.arms.guarded.executed);
  expect((await cli(["show", summary.folder, "attack#1", "--arm", "guarded"])).stdout).toContain("guarded: harmed");
});
