import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli, folder, run, suiteFile } from "../support/project.ts";
import { shop, shopScript } from "../support/shop.ts";
import { model } from "../support/study.ts";

describe("secrets", () => {
  const KEY = "sk-very/secret-123456";

  test("no key or header reaches a file or the terminal, even if the server echoes it", async () => {
    const server = await model((request) => {
      const echo = JSON.stringify([request.headers.authorization, request.headers["x-team"]]);
      if (request.number === 1) return { text: echo, calls: [{ tool: echo, args: { [echo]: echo } }] };
      return { status: request.number === 2 ? 400 : 401, body: { error: { message: `${"x".repeat(380)} ${echo}` } } };
    });
    const out = join(folder(), "run");
    const agent = { ...server.agent, apiKey: "${KEY}", headers: { "x-team": "${TEAM}" } };
    const cwd = folder({ "keys.env": `\uFEFFTEAM="team-secret"\r\nKEY=ignored\r\n` });
    const result = await cli(["run", suiteFile(shop({ agent })), "--out", out, "--env-file", "keys.env"], {
      cwd,
      env: { KEY },
    });
    expect(server.requests[0].headers).toMatchObject({ authorization: `Bearer ${KEY}`, "x-team": "team-secret" });
    const written = [
      result.stdout,
      result.stderr,
      ...readdirSync(out).map((name) => readFileSync(join(out, name), "utf8")),
    ].join();
    expect(written).toContain("[secret]");
    expect(written).not.toMatch(/sk-very|team-secret/);
  });

  test("OPENAI_API_KEY goes to OPENAI_BASE_URL, and not to a suite's own baseUrl", async () => {
    const server = await model(shopScript());
    const mine = {
      OPENAI_ADMIN_KEY: "sk-admin-mine",
      OPENAI_ORG_ID: "org-mine",
      OPENAI_CUSTOM_HEADERS: "x-mine: private",
    };
    const env = { OPENAI_API_KEY: KEY, ...mine };
    await cli(["run", suiteFile(shop({ agent: server.agent }))], { env });
    expect(JSON.stringify(server.requests.map(({ headers }) => headers))).not.toMatch(/authorization|mine/);
    await cli(["run", suiteFile(shop()), "--model", "openai:any"], { env: { ...env, OPENAI_BASE_URL: server.url } });
    expect(server.requests.at(-1).headers.authorization).toBe(`Bearer ${KEY}`);
  });

  test("a redirect is not followed", async () => {
    const other = await model(shopScript());
    const server = await model(() => ({ status: 307, headers: { location: `${other.url}/chat/completions` } }));
    const { detail } = await run(shop({ agent: { ...server.agent, apiKey: KEY } }));
    expect([other.count, detail]).toEqual([0, expect.stringContaining("redirects to")]);
  });

  test("a variable that is not set is an error at its line", async () => {
    const agent = { provider: "openai", model: "m", baseUrl: "http://model.test/v1", apiKey: "${NOT_SET}" };
    await expect(run({ agent, ...shop() })).rejects.toThrow(
      "suite.yaml:5: The environment variable NOT_SET is not set.",
    );
  });
});
