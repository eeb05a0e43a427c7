import type { IncomingMessage, ServerResponse } from "node:http";
import { unescape as percentDecode } from "node:querystring";
import { parseJson } from "../../../data/json.js";
import { readBody, respond } from "../../../network/serving.js";
import { listed, type ToolAccess } from "./lease.js";

/** Answers a request for `mcp`, `tools` or `tools/NAME`, which is its `route`. */
export async function serve(access: ToolAccess, route: string, request: IncomingMessage, response: ServerResponse) {
  const tool = /^tools\/(.+)$/.exec(route)?.[1];
  if (route === "tools" && request.method === "GET")
    return respond(response, 200, { tools: access.list().map(listed) });
  if (request.method !== "POST" || (route !== "mcp" && !tool)) {
    if (tool || request.method === "POST")
      access.markUnreadable(`was ${request.method} ${route}, which does not call a tool`);
    return respond(response, 405, { error: "Use GET tools, POST tools/NAME or POST mcp." });
  }
  const body = await readBody(request);
  if (body === undefined) {
    if (tool) await access.call(percentDecode(tool), "(over 1 MB)");
    else access.markUnreadable("was over 1 MB");
    return respond(response, 413, { error: "The request is over 1 MB." });
  }
  if (tool) return respond(response, 200, await access.call(percentDecode(tool), body));
  const message = parseJson(body);
  if (message !== undefined) return (await import("./mcp.js")).serveMcp(access, message, request, response);
  access.markUnreadable("was not JSON");
  respond(response, 400, { jsonrpc: "2.0", id: null, error: { code: -32700, message: "Parse error" } });
}
