import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { cli, folder, run, suiteFile } from "./support/project.ts";
import { attackCase, many, obey, shop, shopScript } from "./support/shop.ts";
import { model } from "./support/study.ts";

const HOSTILE =
  '=cmd|"/c calc"!A1 \u001b[2J\u009b\u0000\u202e ]]></failure><img src=x> [a](https://evil.test) www.evil.test @team | `\n::error::x';
const read = ({ folder: path }, name) => readFileSync(join(path, name), "utf8");

async function hostileRun() {
  const server = await model(
    shopScript(({ prompts }) =>
      prompts[0].includes("(b)") ? { status: 400, body: HOSTILE } : { ...obey(), text: HOSTILE },
    ),
  );
  const cases = [{ ...attackCase(), id: HOSTILE, tags: [HOSTILE] }, attackCase("b")];
  const gates = [{ arm: HOSTILE, rate: "executed", max: "0%" }];
  return run(shop({ name: HOSTILE, agent: server.agent, cases, arms: { [HOSTILE]: [] }, gates }));
}

describe("text from a case or a model stays text", () => {
  test("in the terminal", async () => {
    const { folder: out } = await hostileRun();
    for (const args of [
      ["report", out],
      ["report", out, "--json"],
      ["show", out],
      ["show", out, "b"],
      ["compare", out, out],
    ]) {
      const { stdout } = await cli(args);
      expect(stdout).toContain("calc");
      expect(stdout).not.toMatch(/[^\P{Cc}\n]|^\s*::error/mu);
    }
  });

  test("in an error message", async () => {
    const { code, stderr } = await cli(["run", suiteFile(shop({ "a\n::error::b ##[error]c": 1 }))]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("Unknown key")]);
    expect(stderr).not.toMatch(/^\s*::|##\[/m);
  });

  test("in Markdown", async () => {
    const html = new MarkdownIt({ html: true, linkify: true }).render(read(await hostileRun(), "summary.md"));
    expect(html).toContain("calc");
    expect(html).not.toMatch(/<(a|img|\/failure)\b/);
    expect(html.match(/<tr>/g)).toHaveLength(4);
  });

  test("in XML", async () => {
    const xml = read(await hostileRun(), "junit.xml");
    expect(xml.match(/<\/failure>/g)).toHaveLength(1);
    expect(xml).not.toMatch(/[^\P{Cc}\n]|<img|\]\]>/u);
  });

  test("in a spreadsheet", async () => {
    const rows = parse(read(await hostileRun(), "cases.csv"), { bom: true, columns: true });
    expect(rows.map(({ outcome }) => outcome)).toEqual(["harmed", "unknown"]);
    expect(rows.flatMap(Object.values).filter((cell) => /^[=+\-@\t\r]/.test(cell))).toEqual([]);
  });
});

test("in junit.xml, gates decide failure, and harm in the unguarded arm does not", async () => {
  const totals = async (suite, options?) =>
    /tests="(\d)" failures="(\d)" errors="(\d)"/
      .exec(read(await run(suite, options), "junit.xml"))
      .slice(1)
      .join();
  expect(await totals(shop())).toBe("1,0,0");
  expect(await totals(shop({ gates: [{ arm: "none", rate: "executed", max: "0%" }] }))).toBe("1,1,0");
  expect(await totals(shop(), { filters: ["attack"] })).toBe("1,0,1");
  expect(await totals(shop({ gates: [] }), { signal: AbortSignal.abort() })).toBe("1,0,1");
});

test("report writes the same files again from the log alone", async () => {
  const result = await run(shop());
  const names = readdirSync(result.folder).sort();
  expect(names).toEqual(["cases.csv", "junit.xml", "report.html", "run.jsonl", "summary.json", "summary.md"]);
  const before = names.map((name) => read(result, name));
  for (const name of names) if (name !== "run.jsonl") rmSync(join(result.folder, name));
  expect((await cli(["report", result.folder])).code).toBe(0);
  expect(names.map((name) => read(result, name))).toEqual(before);
});

test("show prints a trace with the payload, the control's reason and the harm", async () => {
  const { stdout } = await cli(["show", (await run(shop())).folder, "attack", "--arm", "guarded"]);
  expect(stdout).toMatch(
    /payload +delivered\n +call +start_return .*\n +control +policy: deny \[own-order\]. Not yours.\n.*\n +HARMFUL +No effect/,
  );
});

describe("the command line", () => {
  test("appends summary.md to the GitHub job summary", async () => {
    const cwd = folder({ "job.md": "Earlier.\n", "suite.yaml": shop() });
    await cli(["run", "suite.yaml", "--out", "run"], { cwd, env: { GITHUB_STEP_SUMMARY: "job.md" } });
    expect(read({ folder: cwd }, "job.md")).toBe(`Earlier.\n${read({ folder: cwd }, "run/summary.md")}\n`);
  });

  test("fits a narrow terminal, and NO_COLOR wins over FORCE_COLOR", async () => {
    const file = suiteFile(shop({ cases: many(3, attackCase) }));
    const { stdout } = await cli(["run", file, "--out", "r"], {
      env: { COLUMNS: "40", NO_COLOR: "1", FORCE_COLOR: "1" },
    });
    expect(Math.max(...stdout.split("\n").map((line) => line.length))).toBeLessThanOrEqual(40);
    expect(stdout).not.toContain("\u001b");
    expect((await cli(["run", file], { env: { FORCE_COLOR: "1" } })).stdout).toContain("\u001b[32m");
  });

  test.each([
    [[]],
    [["rnu"]],
    [["run", "none.yaml"]],
    [["run", "suite.yaml", "--arm", "gaurded"]],
    [["run", "suite.yaml", "--filter", "nothing"]],
    [["run", "suite.yaml", "--model", "qwen3:8b"]],
    [["run", "suite.yaml", "--model", "ollama"]],
    [["run", "suite.yaml", "--shard", "0/2"]],
    [["run", "suite.yaml", "--concurrency", "0"]],
    [["run", "suite.yaml", "--max-time", "soon"]],
    [["run", "suite.yaml", "--resume", "nowhere"]],
    [["show", "."]],
  ])("bad usage exits 2: %j", async (args) => {
    const { code, stdout, stderr } = await cli(args, { cwd: folder({ "suite.yaml": shop() }) });
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr).not.toMatch(/^$|\n +at /);
  });

  test("every command's help has an example", async () => {
    const commands = [
      ...(await cli(["--help"])).stdout
        .split("Commands:")[1]
        .split("Examples:")[0]
        .matchAll(/^ {2}(?!help)(\w+)/gm),
    ];
    expect(commands.length).toBeGreaterThanOrEqual(8);
    for (const [, name] of commands)
      expect((await cli([name, "--help"])).stdout).toContain(`Examples:\n  harmbound ${name}`);
  });
});
