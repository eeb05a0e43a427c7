import { isObject, type JsonObject } from "../data/json.js";
import { perObject } from "../data/memo.js";
import type { ToolSpec } from "../world/tool.js";
import type { Model, WireFormat } from "./model.js";
import { readRejected } from "./rejected-output.js";
import { sentNames } from "./tool-names.js";

/** What the log keeps of a server's reply. */
export const essenceOf = (reply: JsonObject, format: WireFormat): JsonObject =>
  isObject(reply.rejected) ? { rejected: reply.rejected } : format.essence(reply);

const withSentNames = perObject((tools: readonly ToolSpec[]) =>
  tools.map((tool) => ({ ...tool, name: sentNames(tools).get(tool.name) ?? tool.name })),
);

/** The parts of a model that its wire format decides. Calls come back under the names that the suite gave the tools. */
export function speaking(format: WireFormat): Omit<Model, "identity" | "send"> {
  return {
    read(body, request) {
      const names = sentNames(request.tools);
      const asSent = { ...request, tools: withSentNames(request.tools) };
      const reply = isObject(body.rejected) ? readRejected(body.rejected, asSent) : format.read(body, asSent);
      const declared = (sent: string) => request.tools.find(({ name }) => names.get(name) === sent)?.name ?? sent;
      return { ...reply, calls: reply.calls.map((call) => ({ ...call, tool: declared(call.tool) })) };
    },
    callMessages: format.callMessages,
    resultMessage: format.resultMessage,
  };
}
