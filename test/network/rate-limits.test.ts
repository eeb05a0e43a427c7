import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { counts, run } from "../support/project.ts";
import { attackCase, many, obey, shop, shopScript } from "../support/shop.ts";
import { model } from "../support/study.ts";

describe("rate limits", () => {
  test("Retry-After holds back every worker", async () => {
    const times = [];
    const server = await model((request) => {
      times.push(Date.now());
      return request.number === 1
        ? { status: 429, headers: { "retry-after": "1" } }
        : new Promise((resolve) => setTimeout(resolve, 300, shopScript()(request)));
    });
    const summary = await run(shop({ agent: server.agent, cases: many(4, attackCase) }), { concurrency: 4 });
    expect(summary.verdict).toBe("PASS");
    expect(times[4] - times[0]).toBeGreaterThanOrEqual(990);
  });

  test("concurrency rises by default, and settles under a server's limit without losing a case", async () => {
    let busy = 0;
    let refused = 0;
    const server = await model(async (request) => {
      if (busy >= 6) return { status: 429, headers: { "retry-after-ms": "5" }, body: ++refused };
      busy++;
      await new Promise((resolve) => setTimeout(resolve, 15));
      busy--;
      return shopScript(obey)(request);
    });
    const summary = await run(shop({ agent: server.agent, cases: many(100, attackCase) }));
    expect(counts(summary, "guarded")).toMatchObject({ proposed: "100/100", executed: "0/100" });
    expect(server.mostActive).toBeGreaterThanOrEqual(6);
    expect(refused).toBeLessThan(server.count / 5);
  });
});

/** One attack on a server that gives `refusal` until `seconds` have passed, on a clock that only our waits move. */
async function limitedFor(seconds, refusal, settings = {}) {
  const waits = [];
  const total = () => waits.reduce((sum, wait) => sum + wait, 0);
  const { now } = Date;
  vi.spyOn(Date, "now").mockImplementation(() => now() + Math.ceil(total() * 1000) + waits.length);
  vi.spyOn(timers, "setTimeout").mockImplementation(async (wait) => void waits.push(wait / 1000));
  syncBuiltinESMExports();
  onTestFinished(() => {
    vi.restoreAllMocks();
    syncBuiltinESMExports();
  });
  const server = await model((request) => (total() < seconds ? refusal : shopScript()(request)));
  const agent = { ...server.agent, ...settings };
  const summary = await run(shop({ agent, gates: [], cases: [attackCase()] }), { arms: ["none"] });
  return { waits, requests: server.count, executed: counts(summary, "none").executed, detail: summary.detail };
}

const tooMany = (headers, body = "") => ({ status: 429, headers, body });
const limit = (kind, remaining, reset) => ({
  [`x-ratelimit-remaining${kind}`]: remaining,
  [`x-ratelimit-reset${kind}`]: reset,
});
const google = (more, details = []) =>
  tooMany({}, [
    { error: { message: `You exceeded your current quota.${more}`, status: "RESOURCE_EXHAUSTED", details } },
  ]);
const quota = (period) => ({ violations: [{ quotaId: `GenerateRequests${period}PerProjectPerModel` }] });

describe("a limit that passes is waited out", () => {
  test.each([
    ["Gemini's message", 11.5, google("\nPlease retry in 11.5s.", [quota("PerMinute"), { retryDelay: "11s" }])],
    ["Gemini's details", 26, google("", [{ retryDelay: "26s" }])],
    ["a 402 with Retry-After", 3, { status: 402, headers: { "retry-after": "3" } }],
    ["a message, before a full reset", 2, tooMany(limit("-tokens", "0", "6m0s"), "Please try again in 2s.")],
    ["Retry-After, before a reset", 4, tooMany({ "retry-after": "4", ...limit("-tokens", "0", "50s") })],
    [
      "the limit that is spent",
      90.5,
      tooMany({ ...limit("-requests", "0", "1m30.5s"), ...limit("-tokens", "9", "5m") }),
    ],
    [
      "tokens, if none is spent",
      0.25,
      tooMany({ ...limit("-requests", "9", "3h"), ...limit("-tokens", "9", "250ms") }),
    ],
    ["a minute at most, for a guess", 60, tooMany(limit("-tokens-day", "9", "40000"))],
    ["a reset in seconds", 7.5, tooMany({ "x-ratelimit-reset-requests": "7.5" })],
  ])("as long as the server says: %s", async (_name, seconds, refusal) => {
    expect(await limitedFor(seconds, refusal)).toMatchObject({ waits: [seconds], executed: "0/1" });
  });

  test.each([1, 1000])("until a Unix time, in units of %i ms", async (unit) => {
    const { waits } = await limitedFor(1, tooMany(limit("", "0", String((Date.now() + 300_000) / unit))));
    expect(waits).toEqual([expect.closeTo(250, -2.1)]);
  });

  test.each([
    ["no time", tooMany({})],
    ["Gemini's words and no time", google("")],
    ["a reset that has passed", tooMany(limit("", "0", "1500000000"))],
  ])("for a whole minute, after a 429 with %s", async (_name, refusal) => {
    expect((await limitedFor(60, refusal)).executed).toBe("0/1");
  });

  test("but no more often than `retries` allows", async () => {
    expect(await limitedFor(60, tooMany({}), { retries: 1 })).toMatchObject({ requests: 2, executed: "0/1?1" });
  });
});

describe("a limit that does not pass is not waited for", () => {
  const message = (status, text) => ({ status, body: { error: { message: text } } });

  test.each([
    ["a 402 with no time", { status: 402, headers: limit("", "0", "5") }, "no credit left"],
    ["OpenAI's words and no time", message(429, "You exceeded your current quota."), "no credit left"],
    ["Anthropic's empty account", message(400, "Your credit balance is too low for this."), "no credit left"],
    ["a spending limit", message(400, "You have reached your specified API usage limits."), "spending limit"],
    ["Gemini's quota for the day", google(" Please retry in 9s.", [quota("PerDay")]), "resume tomorrow"],
    ["a reset in hours", tooMany(limit("-requests", "0", "2h")), "Resume in 120 minutes"],
  ])("%s stops the run", async (_name, refusal, advice) => {
    expect(await limitedFor(1, refusal)).toMatchObject({ requests: 1, detail: expect.stringContaining(advice) });
  });

  test("a request that alone is over the limit is unknown", async () => {
    const refusal = message(429, "Request too large for scripted on tokens per min.");
    expect(await limitedFor(1, refusal)).toMatchObject({ requests: 1, executed: "0/1?1", detail: undefined });
  });
});
