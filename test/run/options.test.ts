import { attackSuite, runSuite } from "harmbound";
import { expect, test } from "vitest";

test.each([
  [runSuite, { baseLine: "reports/main" }, 'Unknown option "baseLine". Did you mean "baseline"?'],
  [attackSuite, { arm: "guarded" }, 'Unknown option "arm". Did you mean "arms"?'],
])("the library refuses a misspelt option", async (call, options, message) => {
  await expect(call("suite.yaml", options)).rejects.toThrow(message);
});
