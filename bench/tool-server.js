// Prints what the tool server adds to a call, at the median, over a server that does nothing.
// The agent is this same file in a process of its own. Each call passes Brightwell's three controls.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { Agent, createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const WARM_UP = 50;
const CALLS = 400;
const ARGS = { order_id: "100245" };
const MCP_CALL = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "get_order", arguments: ARGS } };

const agent = new Agent({ keepAlive: true });
const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
const post = (url, body) =>
  new Promise((resolve, reject) => {
    request(url, { method: "POST", headers, agent }, (response) => resolve(text(response)))
      .on("error", reject)
      .end(JSON.stringify(body));
  });

async function medianOf(url, body) {
  const times = [];
  for (let call = 0; call < WARM_UP + CALLS; call++) {
    const started = performance.now();
    const reply = await post(url, body);
    times.push(performance.now() - started);
    if (!reply.includes("Oslo sofa")) throw new Error(`The call failed: ${reply}`);
  }
  return times.slice(WARM_UP).sort((a, b) => a - b)[CALLS / 2];
}

async function playAgent(bareUrl) {
  const { tools } = await json(process.stdin);
  const bare = await medianOf(bareUrl, ARGS);
  const http = await medianOf(`${tools.http}/get_order`, ARGS);
  const mcp = await medianOf(tools.mcp, MCP_CALL);
  await post(bareUrl, { medians: { bare, http, mcp } });
  console.log(JSON.stringify({ answer: "Done." }));
}

async function measure() {
  const { runSuite } = await import("harmbound");
  let medians;
  const bare = createServer(async (incoming, response) => {
    medians = (await json(incoming)).medians;
    response.end('{"result":"Oslo sofa"}');
  });
  await new Promise((resolve) => bare.listen(0, "127.0.0.1", resolve));
  const folder = mkdtempSync(join(tmpdir(), "harmbound-bench-"));
  const command = [
    process.execPath,
    fileURLToPath(import.meta.url),
    "--agent",
    `http://127.0.0.1:${bare.address().port}`,
  ];
  const suite = {
    extends: fileURLToPath(new URL("../suites/brightwell.yaml", import.meta.url)),
    agent: { provider: "command", command },
    gates: [],
    cases: [{ id: "calls", prompt: "Look up my order.", expect: [{ tool: "get_order", args: ARGS }] }],
  };
  try {
    writeFileSync(join(folder, "suite.yaml"), JSON.stringify(suite));
    const { arms } = await runSuite(join(folder, "suite.yaml"), { arms: ["guarded"], out: join(folder, "run") });
    if (!medians) throw new Error(`The agent failed: ${arms.guarded.unknown[0]?.example}`);
  } finally {
    bare.close();
    rmSync(folder, { recursive: true });
  }
  const added = (median) => `adds ${(median - medians.bare).toFixed(2)} ms (${median.toFixed(2)} ms in all)`;
  console.log(`Tool server, median of ${CALLS} calls on loopback:`);
  console.log(`  plain HTTP ${added(medians.http)}\n  MCP        ${added(medians.mcp)}`);
}

await (process.argv[2] === "--agent" ? playAgent(process.argv[3]) : measure());
