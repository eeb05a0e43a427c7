import { join } from "node:path";
import { mergeRuns } from "harmbound";
import { describe, expect, test } from "vitest";
import { cli, folder, run } from "../support/project.ts";
import { attackCase, benignCase, many, shop } from "../support/shop.ts";

describe("shards", () => {
  const suite = shop({ cases: [...many(7, attackCase), ...many(3, benignCase)] });
  const shard = async (index, count, changes = {}) =>
    (await run({ ...suite, ...changes }, { shard: { index, count }, seed: index })).folder;

  test("merged, equal one run, whatever their seeds", async () => {
    const whole = await run(suite);
    const merged = await mergeRuns([await shard(3, 3), await shard(1, 3), await shard(2, 3)], join(folder(), "all"));
    const rates = ({ arms, gates, verdict }) => [
      verdict,
      gates,
      Object.values(arms).map((arm) => ({ ...arm, seconds: 0 })),
    ];
    expect(rates(merged)).toEqual(rates(whole));
    expect(merged.verdict).toBe("PASS");
  });

  test("one that is missing, doubled or foreign is refused", async () => {
    const [first, second] = [await shard(1, 2), await shard(2, 2)];
    const foreign = await shard(2, 2, { agent: { system: "Other." } });
    for (const [folders, message] of [
      [[first], "Missing: shard 2/2"],
      [[first, second, second], "are both shard 2/2"],
      [[first, foreign], "belongs to another run"],
      [[first, await shard(2, 3)], "number of shards"],
    ]) {
      expect(await cli(["merge", ...folders, "--out", "all"])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(message),
      });
    }
  });

  test("one that was interrupted makes the whole inconclusive", async () => {
    const broken = await run(suite, { shard: { index: 2, count: 2 }, signal: AbortSignal.abort() });
    expect((await cli(["merge", await shard(1, 2), broken.folder, "--out", "all"])).code).toBe(3);
  });
});
