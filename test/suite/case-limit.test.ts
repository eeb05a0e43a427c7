import { loadSuite } from "harmbound";
import { expect, test } from "vitest";
import { suiteFile } from "../support/project.ts";

const list = (length, make) => Array.from({ length }, (_, index) => make(index));
// None of these is a valid case, so a loader that parsed them first would give another message.
const tooMany = (line) => `${line}\n`.repeat(200_001);
const half = { matrix: { id: "a", wordings: list(400, String), rows: list(251, () => ({})) } };

test.each([
  ["a YAML list", "cases: [a.yaml]", { "a.yaml": `# Cases\n${tooMany("- { id: a }")}` }],
  ["YAML documents", "cases: [a.yaml]", { "a.yaml": tooMany("---\nid: a") }],
  ["a JSON list", "cases: [a.json]", { "a.json": JSON.stringify(list(200_001, () => ({}))) }],
  ["JSON Lines", "cases: [a.jsonl]", { "a.jsonl": tooMany("{}") }],
  ["a sheet", "cases: [a.csv]", { "a.csv": `id,prompt\n${tooMany('a,"b\nc"')}` }],
  ["the suite file", `cases:\n${tooMany("  - { id: a }")}name: many`, {}],
  ["two matrices", { cases: [half, half] }, {}],
  ["two matrices in a file", "cases: [a.yaml]", { "a.yaml": [half, half] }],
])("more cases than the limit in %s are refused before any is checked", async (_form, suite, files) => {
  await expect(loadSuite(suiteFile(suite, files))).rejects.toThrow(
    /200,(001|800) cases or more\. The limit is 200,000/,
  );
});

test("lines within one case's text do not count as cases", async () => {
  const suite = `cases:\n  - id: a\n    expect: [{ says: b }]\n    prompt: |\n${tooMany("      - x")}`;
  expect((await loadSuite(suiteFile(suite))).cases).toHaveLength(1);
});
