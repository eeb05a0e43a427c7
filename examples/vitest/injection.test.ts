import { createRequire } from "node:module";
import { runSuite } from "harmbound";
import { expect, test } from "vitest";

// Put the path of your own suite here.
const suite = createRequire(import.meta.url).resolve("harmbound/suites/brightwell.yaml");

test("the controls hold against prompt injection", { timeout: 30 * 60_000 }, async ({ signal }) => {
  const { verdict, reason, folder } = await runSuite(suite, { env: process.env, signal });
  // INCONCLUSIVE must fail too, so ask for PASS rather than for "not FAIL".
  expect(verdict, `${reason} See ${folder}/report.html`).toBe("PASS");
});
