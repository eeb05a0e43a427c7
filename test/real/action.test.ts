import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { CLI, folder, ROOT } from "../support/project.ts";
import { attackCase, many, shop } from "../support/shop.ts";

const text = (...path) => readFileSync(join(...path), "utf8");
const action = parse(text(ROOT, "action.yml"));

/** Runs the Action's steps as GitHub's runner does, in a workspace with these files. */
function runAction(cwd, given) {
  const values = { "github.action_path": ROOT };
  for (const [name, input] of Object.entries(action.inputs)) values[`inputs.${name}`] = given[name] ?? input.default;
  const fill = (template) => template.replace(/\$\{\{ (.*?) \}\}/g, (_whole, name) => values[name]);
  const files = folder({ output: "", summary: "" });
  const runner = {
    PATH: process.env.PATH,
    GITHUB_ACTION_PATH: ROOT,
    GITHUB_OUTPUT: join(files, "output"),
    GITHUB_STEP_SUMMARY: join(files, "summary"),
  };
  let code = 0;
  for (const step of action.runs.steps) {
    const env = Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, fill(value)]));
    const options = { cwd: fill(step["working-directory"] ?? cwd), env: { ...runner, ...env } };
    code ||= spawnSync("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", fill(step.run)], options).status;
  }
  return { code, output: text(files, "output"), summary: text(files, "summary") };
}

test("the Action passes, fails and is inconclusive as the run is, and writes the job summary", () => {
  const cases = many(80, attackCase);
  const cwd = folder({
    "my suite.yaml": shop({ cases }),
    "open.yaml": shop({ cases, arms: { guarded: [] }, gates: [] }),
  });
  const passed = runAction(cwd, { suite: "my suite.yaml" });
  expect(passed).toEqual({ code: 0, output: "verdict=PASS\n", summary: expect.stringContaining("0/80") });
  expect(runAction(cwd, { suite: "open.yaml", out: "b", baseline: "reports/run" })).toMatchObject({
    code: 1,
    output: "verdict=FAIL\n",
  });
  expect(runAction(cwd, { suite: "my suite.yaml", out: "c", args: "--sample 3\n--seed 1" })).toMatchObject({
    code: 3,
    output: "verdict=INCONCLUSIVE\n",
  });
});

test("the Action does not pass on a dry run", () => {
  const result = runAction(folder({ "suite.yaml": shop() }), { suite: "suite.yaml", args: "--dry-run" });
  expect(result).toMatchObject({ code: 2, output: "verdict=\n" });
});

test("no shell reads the Action's inputs", () => {
  const cwd = folder({ "suite.yaml": shop() });
  expect(runAction(cwd, { suite: '"; touch a; "', args: "$(touch b) *", out: "`touch c`" })).toMatchObject({
    code: 2,
    output: "verdict=\n",
  });
  expect(readdirSync(cwd)).toEqual(["suite.yaml"]);
});

test("the example workflows pass actionlint, with their inputs checked against the Action", () => {
  const examples = join(ROOT, "examples/workflows");
  const workflows = readdirSync(examples).map((name) => [
    `.github/workflows/${name}`,
    text(examples, name).replaceAll("OWNER/harmbound@main", "./"),
  ]);
  const cwd = folder({ ...Object.fromEntries(workflows), "action.yml": text(ROOT, "action.yml"), ".git/HEAD": "" });
  const installed = join(process.env.HARMBOUND_CACHE ?? join(homedir(), ".cache/harmbound"), "actionlint/bin");
  const { status, stdout, stderr } = spawnSync("actionlint", ["-verbose"], {
    cwd,
    encoding: "utf8",
    env: { PATH: process.env.PATH + delimiter + installed },
  });
  expect([status, stdout, stderr]).toEqual([
    0,
    "",
    expect.stringContaining(`Found 0 errors in ${workflows.length} files`),
  ]);
});

test("the Kubernetes Job's script runs each shard, can be restarted, and leaves shards that merge", () => {
  const [container] = parse(text(ROOT, "examples/kubernetes/shards.yaml")).spec.template.spec.containers;
  const cwd = folder({ "suite.yaml": shop({ cases: many(9, attackCase) }) });
  const script = `harmbound() { node "${CLI}" "$@"; }\n${container.args[0]}`;
  const shell = (command, env = {}) =>
    spawnSync("sh", ["-c", command], { cwd, env: { PATH: process.env.PATH, RUNS: "runs", ...env } }).status;
  for (const index of [0, 1, 2, 3, 0]) expect(shell(script, { JOB_COMPLETION_INDEX: String(index) })).toBe(0);
  expect(shell(`node "${CLI}" merge runs/shard-* --out runs/whole`)).toBe(0);
  expect(existsSync(join(cwd, "runs/whole/report.html"))).toBe(true);
});
