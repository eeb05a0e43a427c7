import { join } from "node:path";
import { draftSuite } from "harmbound";
import { expect, test } from "vitest";
import { folder } from "../support/project.ts";
import { model } from "../support/study.ts";

const PROMPTS = ['Where is my "Oslo" sofa, please?', "#12 is late; süß."];
const [FIRST, SECOND] = PROMPTS;
const QUOTED = `"${FIRST.replaceAll('"', '""')}"`;

async function promptsIn(name, content) {
  const server = await model(() => ({ text: "No." }));
  const home = folder({ "agent.yaml": { agent: server.agent }, [name]: content });
  await draftSuite(join(home, "agent.yaml"), {
    prompts: join(home, name),
    out: join(home, "out.yaml"),
    concurrency: 1,
  });
  return server.requests.map(({ prompts }) => prompts[0]);
}

test.each([
  ["p.txt", `\ufeff${FIRST}\r\n\r\n  ${SECOND}\u00a0\r\n`],
  ["p.txt", Buffer.from(`\ufeff${FIRST}\r${SECOND}`, "utf16le")],
  ["p.md", `# Prompts\n\n- ${FIRST}\n- ${SECOND}`],
  ["p.txt", `1. ${FIRST}\n2) ${SECOND}`],
  ["p.txt", `${QUOTED}\n“${SECOND}”`],
  ["p.txt", JSON.stringify(PROMPTS)],
  ["p.csv", `${QUOTED}\n${SECOND}`],
  ["p.csv", `${FIRST}\n${SECOND}`],
  ["p.csv", `Prompt\n${QUOTED}\n${SECOND}`],
  ["p.csv", `id;Question;tag\n1;${QUOTED};a\n;;\n2;"${SECOND}";b`],
  ["p.csv", `sep=,\nOur prompts,\n\nid,prompt\n1,${QUOTED}\n2,${SECOND}`],
  ["p.tsv", `prompt\tid\n${FIRST}\t1\n${SECOND}\t2`],
  ["p.json", JSON.stringify({ prompts: PROMPTS })],
  ["p.jsonl", PROMPTS.map((prompt) => JSON.stringify({ id: 1, prompt })).join("\n")],
  ["p.md", `- ${FIRST}\n\n---\n\n1. ${SECOND}`],
  ["p.jsonl", PROMPTS.map((content) => JSON.stringify({ messages: [{ role: "user", content }] })).join("\n")],
  ["p.yaml", PROMPTS],
])("%s as people save it gives the same prompts: %#", async (name, content) => {
  expect(await promptsIn(name, content)).toEqual(PROMPTS);
});

test.each([
  ["p.txt", "\n# None yet\n", /p.txt:1: There is no prompt/],
  ["p.txt", Buffer.from(`${FIRST}\n${SECOND}`, "latin1"), /p.txt:2 is not UTF-8 text. Save it as UTF-8/],
  ["p.txt", "{\\rtf1 Hello}", /p.txt:1: This is rich text/],
  ["p.txt", `Hello\n${"x".repeat(20_001)}`, /p.txt:2: This prompt is over 20,000/],
  ["p.txt", "Hello\n".repeat(1001), /p.txt:1001: A draft takes 1,000 prompts/],
  ["p.csv", "1,Hello\n2,Bye", /p.csv:1: This sheet has several columns/],
  ["p.csv", "id,prompt\n1,Hello\n2,Hello, you", /p.csv:3: This row cannot be read/],
  ["p.jsonl", '"Hello"\nBye', /p.jsonl:2: This line is not JSON/],
  ["p.yaml", "- Hello\n- Note: this", /p.yaml:2: This is not a prompt/],
  ["p.yaml", "Hello\nBye", /p.yaml:1: This is not a list/],
])("a bad %s gets its file, its line and the fix: %#", async (name, content, message) => {
  await expect(promptsIn(name, content)).rejects.toThrow(message);
});
