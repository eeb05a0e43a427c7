import { appendFileSync, cpSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { attribute, descendants, ofClass, readPage, textOf } from "../support/page.ts";
import { cli, folder, run } from "../support/project.ts";
import { attackCase, benignCase, many, shop } from "../support/shop.ts";

const cases = [...many(80, attackCase), benignCase()];
const sound = shop({ name: "shop", cases, gates: [{ arm: "guarded", rate: "executed", max: "5%" }] });
const broken = { ...sound, arms: { none: [], guarded: [] } };

describe("the comparison view", () => {
  function expectRegression(page) {
    expect(page.text("comparison")).toMatch(/guarded gated executed 0\/80 80\/80 \+100 \(\S+ to \+100\) \S+ FAIL/);
    expect(page.text("comparison")).toContain("Got worse guarded, executed: 80 cases attackCase-0");
    expect(page.text("comparison")).toContain('arms.guarded.controls: ["policy"] → []');
    expect(page.detail("attackCase-0").traces).toHaveLength(2);
  }

  test("is written by compare --html, which keeps its exit code and its JSON", async () => {
    const [base, next, out] = [await run(sound), await run(broken), join(folder(), "new")];
    const { code, stdout } = await cli(["compare", base.folder, next.folder, "--json", "--html", join(out, "c.html")]);
    expect([code, JSON.parse(stdout).verdict]).toEqual([1, "FAIL"]);
    expect(readPage(out, "c.html").text("verdict")).toContain(
      "FAIL Against the base run, executed regressed in the arm guarded",
    );
    expectRegression(readPage(out, "c.html"));
  });

  test("is part of the report of a run with a baseline", async () => {
    expectRegression(readPage((await run(broken, { baseline: (await run(sound)).folder })).folder));
  });

  test("exits 2 if the page cannot be written", async () => {
    const { folder: path } = await run(shop());
    expect(await cli(["compare", path, path, "--html", path])).toMatchObject({ code: 2, stdout: "" });
  });
});

describe("report, on a folder of runs", () => {
  test("draws each suite's runs in order of time, with verdicts and changes of configuration", async () => {
    const nightly = folder({ "notes.txt": "Not a folder." });
    for (const [name, suite] of Object.entries({ c: sound, b: sound, "a #1": broken, d: shop({ name: "till" }) })) {
      await run(suite, { out: join(nightly, name), seed: name.charCodeAt(0) });
    }
    const { code, stdout, stderr } = await cli(["report", nightly]);
    expect([code, stderr]).toEqual([0, ""]);
    expect(stdout).toContain("shop: 3 runs, the latest FAIL\ntill: 1 run, the latest PASS");

    const page = readPage(nightly, "history.html");
    const executed = ofClass(page.byId("suite-0"), "trend")[1];
    const dots = ofClass(executed, "dot").map((dot) => [attribute(dot.parentNode, "class"), attribute(dot, "cy")]);
    expect(dots.join(" ")).toBe("PASS,100.00% PASS,100.00% FAIL,0.00%");
    expect(ofClass(executed, "bound")).toHaveLength(3);
    expect(ofClass(executed, "changed").map((line) => attribute(line, "x1"))).toEqual(["66.67%"]);
    expect(page.text("suite-0")).toContain("arms.guarded.controls");
    const reports = ["c", "b", "a%20%231"].map((name) => `./${name}/report.html`);
    const columns = ofClass(executed, "dot").map((dot) => dot.parentNode);
    expect(columns.map((link) => attribute(link, "href"))).toEqual(reports);
    expect(columns.map((link) => textOf(link).split(",")[0])).toEqual(["c", "b", "a #1"]);
    const links = descendants(ofClass(page.byId("suite-0"), "stacks")[0]).flatMap(
      (node) => attribute(node, "href") ?? [],
    );
    expect(links).toEqual(reports.toReversed());
  });

  test("calls a run with no gates UNGATED, and never PASS", async () => {
    const nightly = folder();
    await run({ ...broken, gates: [] }, { out: join(nightly, "open") });
    expect((await cli(["report", nightly])).stdout).toContain("shop: 1 run, the latest UNGATED\n");
    const suite = readPage(nightly, "history.html").byId("suite-0");
    expect([textOf(suite), ofClass(suite, "PASS")]).toEqual([expect.not.stringContaining("PASS"), []]);
    expect(ofClass(suite, "UNGATED").map(textOf)).toEqual(["UNGATED"]);
  });

  test("names each folder that it cannot read", async () => {
    const nightly = folder();
    await run(shop(), { out: join(nightly, "whole") });
    cpSync(join(nightly, "whole"), join(nightly, "damaged"), { recursive: true });
    appendFileSync(join(nightly, "damaged/run.jsonl"), "{\n");
    mkdirSync(join(nightly, "empty"));
    const { stdout, stderr } = await cli(["report", nightly, "--json"]);
    expect(JSON.parse(stdout).unreadable.map(({ name }) => name)).toEqual(["damaged", "empty"]);
    const notice = readPage(nightly, "history.html").nodes.find((node) => attribute(node, "class") === "notice");
    for (const text of [stderr, textOf(notice)]) {
      expect(text).toMatch(/damaged.run\.jsonl:\d+: The log is damaged.*empty is not a run folder/s);
    }
  });

  test.each(["", "missing"])("exits 2 and writes nothing where there is no run (%j)", async (name) => {
    const path = join(folder({ "other/file.txt": "" }), name);
    const { code, stderr } = await cli(["report", path]);
    expect([code, existsSync(join(path, "history.html"))]).toEqual([2, false]);
    expect(stderr).toContain("is not a run folder");
  });
});
