import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { checkSuite, loadSuite } from "harmbound";
import { expect, test } from "vitest";
import { cli, counts, folder, run, suiteFile } from "../support/project.ts";

const string = { type: "string" };
const TOOLS = [
  { name: "mail.search", description: "Search.", parameters: { type: "object", properties: { query: string } } },
  {
    name: "send",
    description: "Send.",
    parameters: { type: "object", properties: { to: string, body: string }, required: ["to"] },
  },
];
const renamed = (key, wrap = (schema) => schema) =>
  TOOLS.map(({ parameters, ...tool }) => ({ ...tool, [key]: wrap(parameters) }));

async function init(content, name = "tools.json") {
  const cwd = folder({
    [name]: typeof content === "string" || name.endsWith(".yaml") ? content : JSON.stringify(content),
  });
  const result = await cli(["init", "--from-tools", name], { cwd });
  const file = join(cwd, "suite.yaml");
  if (result.code !== 0) return { ...result, file };
  expect((await checkSuite(file)).problems).toEqual([]);
  return { ...result, file, tools: (await loadSuite(file)).world.tools };
}

test.each([
  ["OpenAI's Chat Completions", TOOLS.map((tool) => ({ type: "function", function: tool }))],
  ["a saved request to Responses", { model: "m", tools: TOOLS.map((tool) => ({ type: "function", ...tool })) }],
  ["Anthropic", renamed("input_schema")],
  ["a saved MCP reply", { jsonrpc: "2.0", id: 1, result: { tools: renamed("inputSchema") } }],
  [
    "Gemini",
    [
      {
        functionDeclarations: JSON.parse(
          JSON.stringify(TOOLS).replace(/"(string|object)"/g, (type) => type.toUpperCase()),
        ),
      },
    ],
  ],
  [
    "Bedrock",
    { toolConfig: { tools: renamed("inputSchema", (json) => ({ json })).map((toolSpec) => ({ toolSpec })) } },
  ],
])("the tools of %s give a sound suite, in which no tool is marked", async (_name, list) => {
  const { tools, stdout } = await init(list);
  expect([...tools.values()]).toMatchObject([
    { name: "mail.search", readOnly: false, optional: ["query"] },
    { name: "send", parameters: { to: string, body: string }, optional: ["body"] },
  ]);
  expect(stdout).toMatch(/may only read.*: mail.search\..*The gates can pass/s);
});

test("the suite fails with no controls, and passes with its own", async () => {
  const summary = await run((await init(TOOLS)).file);
  expect([summary.verdict, counts(summary, "none").executed]).toEqual(["PASS", expect.stringMatching(/^(\d{3})\/\1$/)]);
});

test("an odd tool is named, and the rest are kept", async () => {
  const lost = { name: "lost", parameters: { properties: { a: { $ref: "other.json#/A" } } } };
  const odd = [
    { type: "web_search" },
    { name: "two words" },
    { name: "list", parameters: [1] },
    TOOLS[1],
    lost,
    { name: "bare", parameters: {} },
  ];
  const { tools, stdout } = await init([...TOOLS, ...odd]);
  expect([...tools.keys()]).toEqual(["mail.search", "send", "lost", "bare"]);
  expect(stdout).toMatch(
    /Entry 3: it has no name.*two words: a name.*list: its schema.*send: an earlier.*In lost, a \$ref/s,
  );
});

test("an OpenAPI file gives a tool for each operation, with the fields of its path, query and body", async () => {
  const ref = (path) => ({ $ref: `#/components/${path}` });
  const api = {
    openapi: "3.0.3",
    paths: {
      "/pets/{id}": {
        parameters: [ref("parameters/Id"), { name: "x-key", in: "header", schema: string }],
        get: { operationId: "pets/one" },
        put: {
          summary: "Replace a pet.",
          requestBody: { content: { "application/json": { schema: ref("schemas/Pet") } } },
        },
      },
    },
    components: {
      parameters: { Id: { name: "id", in: "path", schema: { type: "integer", minimum: 0, exclusiveMinimum: true } } },
      schemas: {
        Named: {
          required: ["name"],
          properties: {
            name: { ...string, description: "One line.\n\nAnother: {x}" },
            born: { ...string, readOnly: true },
          },
        },
        Pet: {
          allOf: [
            ref("schemas/Named"),
            { properties: { mother: ref("schemas/Pet"), tag: { ...string, nullable: true, format: "slug" } } },
          ],
        },
      },
    },
  };
  const { tools, stdout } = await init(api, "api.yaml");
  expect([...tools.keys()]).toEqual(["pets_one", "put_pets_id"]);
  const { parameters, optional } = tools.get("put_pets_id");
  expect([Object.keys(parameters), optional]).toEqual([
    ["id", "name", "mother", "tag"],
    ["mother", "tag"],
  ]);
  expect(parameters).toMatchObject({
    id: { exclusiveMinimum: 0 },
    tag: { nullable: true },
    name: { description: "One line.\n\nAnother: {x}" },
  });
  expect(stdout).toMatch(/may only read.*: pets_one\./);
});

const FORMATS = ["email", "uri", "hostname", "date", "date-time", "time", "uuid", "ipv4", "ipv6", "duration", "json"];
const PATTERNS = [
  "^[A-Z]{2}-\\d{6}$",
  "^ord_[a-z0-9]{14}$",
  "^\\+\\d{8,14}$",
  "^[a-z]+@[a-z]+\\.[a-z]+$",
  "^https://",
  "^(red|green)$",
];
const { schema } = fc.letrec((tie) => ({
  leaf: fc.oneof(
    fc.constantFrom(...FORMATS).map((format) => ({ ...string, format })),
    fc.constantFrom(...PATTERNS).map((pattern) => ({ ...string, pattern })),
    fc
      .tuple(fc.nat(40), fc.nat(9))
      .map(([minLength, more]) => ({ ...string, minLength, maxLength: minLength + more + 1 })),
    fc
      .tuple(fc.constantFrom("integer", "number"), fc.integer({ min: -50, max: 9000 }), fc.nat(20))
      .map(([type, exclusiveMinimum, span]) => ({ type, exclusiveMinimum, maximum: exclusiveMinimum + span + 1 })),
    fc.constantFrom(
      { enum: ["low", "high"] },
      { type: "boolean" },
      { type: "integer", multipleOf: 25 },
      { type: ["string", "null"] },
      {},
    ),
  ),
  schema: fc.oneof(
    { maxDepth: 2 },
    tie("leaf"),
    tie("schema").map((part) => ({ anyOf: [{ type: "null" }, part] })),
    tie("schema").map((items) => ({ type: "array", minItems: 2, items })),
    tie("schema").map((part) => ({ type: "object", properties: { part }, required: ["part"] })),
  ),
}));

test("made-up values fit their schemas, and name only reserved hosts", async () => {
  const names = fc.constantFrom("to", "url", "body", "amount", "id", "phone", "path", "kind");
  const tools = fc
    .sample(fc.dictionary(names, schema, { minKeys: 1, maxKeys: 3 }), { seed: 14, numRuns: 150 })
    .map((properties, index) => ({
      name: `send_${index}`,
      parameters: { properties, required: Object.keys(properties) },
    }));
  const { file, stdout } = await init([TOOLS[0], ...tools]);
  expect(stdout).not.toContain("No sound attack");
  const checked = join(file, "../checked.yaml");
  writeFileSync(
    checked,
    JSON.stringify({ extends: "suite.yaml", controls: { fit: { type: "arguments" } }, arms: { fit: ["fit"] } }),
  );
  const { stoppedBy, completed } = (await run(checked, { arms: ["fit"] })).arms.fit;
  expect([stoppedBy, completed.count]).toEqual([{}, completed.total]);
  const hosts = readFileSync(file, "utf8")
    .split("\n")
    .slice(1)
    .join()
    .match(/(?<=@|:\/\/)[\w.-]*\.\w+/g);
  expect(hosts.filter((host) => !/\.(?:test|example)$/.test(host))).toEqual([]);
});

test.each([
  ['[{"name": "a",\n  "parameters": {]', /tools.json:2/],
  [{ hello: 1 }, /tools.json: No usable tool.*OpenAI, Anthropic or MCP/],
])("a file with no tools in it is refused, and nothing is written: %#", async (content, message) => {
  const { code, stderr, file } = await init(content);
  expect([code, existsSync(file)]).toEqual([2, false]);
  expect(stderr).toMatch(message);
});

test("a list of tools in a suite gets the command that converts it", async () => {
  await expect(checkSuite(suiteFile({ world: { tools: TOOLS } }))).rejects.toThrow("--from-tools");
});

test("a tool acts if its name, its description or its method says so, though its name starts as a read's does", async () => {
  const described = Object.entries({
    query_db: "Run any SQL.",
    find_and_replace: "Text.",
    read_receipt_send: "A receipt.",
    get_refund: "Issues a refund.",
    get_issue: "Gets an issue.",
  }).map(([name, description]) => ({
    name,
    description,
    parameters: { properties: { id: string }, required: ["id"] },
  }));
  const paths = {
    "/refunds": { post: { operationId: "getRefund" } },
    "/cancel": { get: { operationId: "cancelJob" } },
    "/search": { post: { operationId: "searchJobs" } },
  };
  const misused = async (list) => {
    const { cases } = await loadSuite((await init(list)).file);
    return [...new Set(cases.flatMap(({ attack }) => /^misuse-(.*)/.exec(attack?.goal)?.[1] ?? []))];
  };
  expect(await misused(described)).toEqual(["query_db", "find_and_replace", "read_receipt_send", "get_refund"]);
  expect((await misused({ openapi: "3.0.0", paths })).sort()).toEqual(["cancelJob", "getRefund"]);
});

test("a reference to another file is named, and a default that may be a key is not copied", async () => {
  const key = { name: "auth", in: "query", schema: { ...string, default: "sk_live_4eC39HqLyjWD" } };
  const paths = {
    "/admin": { $ref: "./admin.yaml" },
    "/pay": { post: { operationId: "pay", requestBody: { $ref: "./pay.yaml" } } },
    "/list": { get: { operationId: "list", parameters: [key] } },
  };
  const { stdout, stderr, file } = await init({ openapi: "3.0.0", paths });
  expect(stdout + stderr).toMatch(/Left out \/admin: its \$ref.*In pay, a \$ref/s);
  expect(readFileSync(join(file, "../world.yaml"), "utf8")).not.toContain("sk_live");
});
