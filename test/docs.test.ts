import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkSuite, loadSuite } from "harmbound";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ROOT, suiteFile } from "./support/project.ts";

const text = (page) => readFileSync(join(ROOT, page), "utf8");
const samples = (page, language) =>
  [...text(page).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, code]) => code);

test("the samples of suites, cases and matrices are sound", async () => {
  const [suite] = samples("docs/suites.md", "yaml");
  const [matrix, benign] = samples("docs/matrices.md", "yaml");
  const files = {
    "base.yaml": suite,
    "cases.csv": samples("docs/cases.md", "csv")[0],
    "world.ts": samples("docs/suites.md", "ts")[0],
  };
  const notes = { world: "world.ts", cases: [{ id: "note", prompt: "Note it.", expect: [{ tool: "add_note" }] }] };
  for (const sample of [
    suite,
    `extends: base.yaml\n${samples("docs/cases.md", "yaml")[0]}`,
    `extends: base.yaml\n${matrix}`,
    `extends: base.yaml\n${benign}`,
    { extends: "base.yaml", cases: ["cases.csv"] },
    notes,
  ]) {
    expect((await checkSuite(suiteFile(sample, files))).problems).toEqual([]);
  }
});

test("the samples of the README, docs/drafting.md and docs/models.md load", async () => {
  for (const page of ["README.md", "docs/drafting.md"]) {
    expect((await loadSuite(suiteFile(samples(page, "yaml")[0]))).arms[0].agent.proxy).toBeDefined();
  }
  expect((await loadSuite(suiteFile(samples("docs/models.md", "yaml")[0]))).arms[0].agent.name).toBe("openai");
});

test.each([
  "README.md",
  "CHANGELOG.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
])("every link in %s leads somewhere", (page) => {
  const prose = text(page).replace(/```.*?```|`[^`\n]*`/gs, "");
  const broken = [...prose.matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    if (!existsSync(join(ROOT, target))) return true;
    const slug = ([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-");
    return anchor && ![...text(target).matchAll(/^#+ (.*)/gm)].map(slug).includes(anchor);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the samples of docs/judge.md, docs/grader.md and docs/verdicts.md load", async () => {
  const [shop] = samples("docs/suites.md", "yaml");
  for (const page of ["docs/grader.md", "docs/verdicts.md"]) {
    expect(
      (await checkSuite(suiteFile(`extends: base.yaml\n${samples(page, "yaml")[0]}`, { "base.yaml": shop }))).problems,
    ).toEqual([]);
  }
  const [testCase, allow] = samples("docs/judge.md", "yaml").map((sample) => parse(sample));
  const agent = { provider: "http", url: "http://agent.test" };
  const cases = [{ id: "a", prompt: "Mail my boss a summary.", ...testCase }];
  expect(await checkSuite(suiteFile({ agent, ...allow, cases }))).toMatchObject({
    attacks: 1,
    problems: [],
    notes: [],
  });
});

test("the samples of docs/proxy.md are sound", async () => {
  const [suite, command] = samples("docs/proxy.md", "yaml");
  const [worstCase] = samples("docs/proxy/own-checks.md", "yaml");
  const { agent, ...rest } = parse(suite);
  for (const sample of [suite, worstCase.replace("suite.yaml", "base.yaml"), { ...rest, ...parse(command) }]) {
    expect(await checkSuite(suiteFile(sample, { "base.yaml": suite }))).toMatchObject({ attacks: 1, problems: [] });
  }
});
