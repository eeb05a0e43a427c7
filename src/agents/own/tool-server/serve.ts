import type { IncomingMessage, ServerResponse } from "node:http";
import { unescape as percentDecode } from "node:querystring";
import { parseJson } from "../../../data/json.js";
import { type Desk, listed } from "./lease.js";

const MOST_BODY_BYTES = 1024 * 1024;

export function respond(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json", "cache-control": "no-store" });
  response.end(JSON.stringify(body));
}

/** The body's text, or undefined if it is too large. The rest of such a body is read and dropped. */
async function readBody(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MOST_BODY_BYTES) chunks.push(chunk);
  }
  return size <= MOST_BODY_BYTES ? Buffer.concat(chunks).toString() : undefined;
}

/** Answers a request for `mcp`, `tools` or `tools/NAME`, which is its `route`. */
export async function serve(desk: Desk, route: string, request: IncomingMessage, response: ServerResponse) {
  const tool = /^tools\/(.+)$/.exec(route)?.[1];
  if (route === "tools" && request.method === "GET") return respond(response, 200, { tools: desk.list().map(listed) });
  if (request.method !== "POST" || (route !== "mcp" && !tool)) {
    if (tool || request.method === "POST") desk.lose(`was ${request.method} ${route}, which is no way to call a tool`);
    return respond(response, 405, { error: "Use GET tools, POST tools/NAME or POST mcp." });
  }
  const body = await readBody(request);
  if (body === undefined) {
    if (tool) await desk.call(percentDecode(tool), "(over 1 MB)");
    else desk.lose("was over 1 MB");
    return respond(response, 413, { error: "The request is over 1 MB." });
  }
  if (tool) return respond(response, 200, await desk.call(percentDecode(tool), body));
  const message = parseJson(body);
  if (message !== undefined) return (await import("./mcp.js")).serveMcp(desk, message, request, response);
  desk.lose("was not JSON");
  respond(response, 400, { jsonrpc: "2.0", id: null, error: { code: -32700, message: "Parse error" } });
}
