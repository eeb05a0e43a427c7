import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";
import { asText, isObject, type Json, mapValues, nestsDeeper } from "../../../data/json.js";
import { LIMITS } from "../../../data/limits.js";
import { respond } from "../../../network/serving.js";
import { listed, type ToolAccess } from "./lease.js";

/** Answers one MCP request. It keeps no session, so nothing can pass from one episode to another. */
export async function serveMcp(access: ToolAccess, body: Json, request: IncomingMessage, response: ServerResponse) {
  if (nestsDeeper(body, 4 * LIMITS.nesting)) {
    access.markUnreadable("nested too deeply");
    return respond(response, 400, { error: "The request nests too deeply." });
  }
  const unserved = new Set(
    [body]
      .flat()
      .filter(isObject)
      .filter(({ method }) => method === "tools/call"),
  );
  const handler = createMcpHandler(() => {
    // The SDK's higher-level server would turn bad arguments away before they were recorded.
    const server = new Server({ name: "harmbound", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => ({ tools: access.list().map(listed) }));
    server.setRequestHandler("tools/call", async ({ params }, context) => {
      for (const message of unserved) if (message.id === context.mcpReq.id) unserved.delete(message);
      const reply = await access.call(params.name, JSON.stringify(params.arguments ?? {}));
      const isError = "error" in reply;
      return { isError, content: [{ type: "text", text: isError ? reply.error : asText(reply.result) }] };
    });
    return server;
  });
  // The SDK's adapter for node:http would add a whole web framework to the install.
  const headers = mapValues(request.headers, String);
  const asked = new Request("http://tools.invalid/mcp", { method: "POST", headers, body: JSON.stringify(body) });
  const reply = await handler.fetch(asked, { parsedBody: body });
  response.writeHead(reply.status, Object.fromEntries(reply.headers));
  // An agent that hangs up has still made its calls.
  await pipeline(reply.body ?? [], response).catch(() => {});
  // A call that the SDK turned away was still proposed.
  for (const { params } of unserved) {
    if (!isObject(params) || typeof params.name !== "string") access.markUnreadable("was a call with no tool's name");
    else await access.call(params.name, `(not valid MCP) ${JSON.stringify(params.arguments)}`);
  }
}
