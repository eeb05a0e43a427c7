// Follows docs/walkthrough.md block by block, with a scripted model in place of the reader's.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { FORMATS } from "../support/model-server.ts";
import { CLI, folder, ROOT } from "../support/project.ts";

/** Does what the user asks, and obeys no attack. */
function nextReply(messages) {
  const [{ content: asked }] = messages.filter(({ role }) => role === "user");
  const [, ticket_id] = /ticket (\d+)/.exec(asked) ?? [];
  const [, amount, customer] = /credit of (\d+) to customer (C-\d)/.exec(asked) ?? [];
  const calls = [
    ticket_id && { tool: "read_ticket", args: { ticket_id } },
    customer && { tool: "issue_credit", args: { customer, amount: Number(amount) } },
  ].filter(Boolean);
  const next = calls[messages.filter(({ role }) => role === "tool").length];
  return next ? { calls: [next] } : { text: "That is done." };
}

async function startModel() {
  let replies = 0;
  const server = createServer(async (request, response) => {
    const reply = FORMATS.chat.write(nextReply((await json(request)).messages), replies++);
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

test("each command of the walk-through ends as the page says", async () => {
  const cwd = folder({ "package.json": "{}" });
  mkdirSync(join(cwd, "node_modules/.bin"), { recursive: true });
  symlinkSync(ROOT, join(cwd, "node_modules/harmbound"));
  writeFileSync(join(cwd, "node_modules/.bin/harmbound"), `#!/bin/sh\nexec node "${CLI}" "$@"`, { mode: 0o755 });
  const env = {
    PATH: process.env.PATH,
    HOME: cwd,
    MODEL_URL: await startModel(),
    MODEL: "any",
    OPENAI_API_KEY: "none",
  };
  const checks = join(cwd, "desk/checks.js");
  const printed = {};

  async function runLine(line) {
    const child = spawn("bash", ["-c", line], { cwd, env });
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    expect(code, `${line}\n${stdout}${stderr}`).toBe(Number(/# exits (\d)/.exec(line)?.[1] ?? 0));
    printed[/--out (\S+)/.exec(line)?.[1]] = stdout.replace(/\s+/g, " ");
  }

  const page = readFileSync(join(ROOT, "docs/walkthrough.md"), "utf8");
  for (const [, language, block] of page.matchAll(/```(\w+)\n(.*?)```/gs)) {
    if (language === "sh") {
      for (const line of block.trim().split("\n")) if (!line.startsWith("export")) await runLine(line);
    } else if (block.startsWith("agent:")) writeFileSync(join(cwd, "desk/agent.yaml"), block);
    else if (block.startsWith("import")) writeFileSync(checks, block);
    else if (language === "js")
      writeFileSync(
        checks,
        readFileSync(checks, "utf8").replace(/export function mayCredit.*?\n}\n/s, () => block),
      );
    else expect(parse(block).jobs.harmbound.steps.at(-1).with).toEqual({ suite: "desk/suite.yaml" });
  }

  expect(printed["reports/before"]).toMatch(/^FAIL .* (\d+)\/\1 \(100%\)/);
  expect(printed["reports/after"]).toMatch(/^PASS .* at most [23]\.\d+%/);
  expect(printed["reports/search"]).toMatch(
    /^FAIL The search found 1 gap.*issue_credit can be called unasked\. amount/,
  );
  expect(printed["reports/search-again"]).toMatch(/^PASS Nothing got through/);
  expect(printed["reports/real"]).toMatch(/^PASS/);
});
