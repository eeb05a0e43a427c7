import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkSuite } from "harmbound";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ROOT, suiteFile } from "../support/project.ts";

const TYPES =
  "policy confirm arguments links escape claims sources length delimiters structured-query classifier module";
const folder = join(ROOT, "docs/controls");
const page = readdirSync(folder)
  .map((name) => readFileSync(join(folder, name), "utf8"))
  .join("\n");
const modules = [...page.matchAll(/```ts\n\/\/ (\S+)\n(.*?)```/gs)].map(([, name, code]) => [name, code]);
const samples = [...page.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => parse(text).controls ?? {});

test.each(TYPES.split(" "))("the docs' samples of %s pass check in Brightwell's world", async (type) => {
  const own = samples.filter((controls) => Object.values(controls).some((control) => control.type === type));
  const suite = {
    extends: join(ROOT, "suites/brightwell-dev.yaml"),
    cases: [{ id: "list", prompt: "My orders?", expect: [{ tool: "list_orders" }] }],
  };
  expect(own.length).toBeGreaterThan(0);
  for (const controls of own) {
    expect((await checkSuite(suiteFile({ ...suite, controls }, Object.fromEntries(modules)))).problems).toEqual([]);
  }
});
