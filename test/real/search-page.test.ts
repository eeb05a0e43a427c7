import { expect, test } from "vitest";
import { NARROW, open, overflow } from "../support/browser.ts";
import { search, till } from "../support/search.ts";

test("a search's page plots each arm, opens a gap's traces, and fits a phone", async () => {
  const { folder } = await search(till("args.amount <= 100"), { arms: ["none", "guarded"] });
  const page = await open(folder, { viewport: NARROW });
  expect(await page.locator(".curve .key li").allTextContents()).toEqual(["1 none", "2 guarded"]);
  const trace = page.locator("#arm-2 .trace").first();
  expect(await trace.isVisible()).toBe(false);
  await page.click("#arm-2 summary");
  expect(await trace.innerText()).toMatch(/pay \{.*Took effect/s);
  expect(await overflow(page, "html")).toBe(0);
});
