import { loadSuite } from "harmbound";
import { expect, test } from "vitest";
import { suiteFile } from "../support/project.ts";

const world = {
  tools: { pay: { description: "Pay.", parameters: { to: { type: "string" }, sum: { type: "number" } } } },
};
const MATRIX = {
  id: "pay",
  wordings: ["Pay {to} {sum} euros, {{thanks}}.", ["Hello.", "{sum} to {to}."]],
  rows: [
    { to: "Kim", sum: 12.5 },
    { to: "{sum}", sum: 3 },
  ],
  expect: [{ tool: "pay", args: { to: "{to}", sum: "{sum}" } }, { says: "{sum}" }],
};
const load = (changes) => loadSuite(suiteFile({ world, cases: [{ matrix: { ...MATRIX, ...changes } }] }));

test("a benign matrix crosses its wordings with its rows, and an argument keeps its value's type", async () => {
  const { cases } = await load({});
  expect(cases.map(({ id, prompt }) => [id, ...prompt])).toEqual([
    ["pay/Kim,12.5/1", "Pay Kim 12.5 euros, {thanks}."],
    ["pay/Kim,12.5/2", "Hello.", "12.5 to Kim."],
    ["pay/{sum},3/1", "Pay {sum} 3 euros, {thanks}."],
    ["pay/{sum},3/2", "Hello.", "3 to {sum}."],
  ]);
  expect(cases[0].expect).toEqual([{ tool: "pay", args: { to: "Kim", sum: 12.5 } }, { says: "12.5" }]);
});

test.each([
  [{ wordings: ["Pay {too}."] }, /suite.yaml:\d+: This row has no value for \{too\}. Did you mean "to"/],
  [{ rows: [{ to: "Kim", sum: 1, note: "x" }] }, /Nothing in this matrix uses \{note\}/],
  [{ rows: [{ to: "Kim", sum: "1,200" }] }, /sum takes a number/],
  [{ expect: [] }, /needs "expect"/],
  [{ wordings: Array(500).fill("{to}"), rows: Array(500).fill({ to: "a" }) }, /250,000 cases/],
])("a mistake in one is refused with its line: %#", async (changes, message) => {
  await expect(load(changes)).rejects.toThrow(message);
});
