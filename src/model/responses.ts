import { asText, fieldsOf, isObject, type JsonObject } from "../data/json.js";
import { Failure } from "../failure/failure.js";
import {
  callIds,
  type ModelCall,
  type ModelReply,
  type ModelRequest,
  textOf,
  tokensOf,
  type WireFormat,
} from "./model.js";
import { renamer } from "./tool-names.js";
import { validFunction } from "./valid-function.js";

function failureOf({ status, incomplete_details: details }: JsonObject): Failure | undefined {
  if (status === "completed") return undefined;
  const reason = isObject(details) ? details.reason : undefined;
  if (reason === "content_filter") return new Failure("filtered");
  return new Failure(
    status === "incomplete" ? "cut-off" : "error",
    `The response is ${status} (${reason ?? "no reason given"}).`,
  );
}

function read(body: JsonObject, request: ModelRequest): ModelReply {
  let failure = failureOf(body);
  if (!Array.isArray(body.output)) throw new Failure("unparsable", "The response has no output.");
  const nextId = callIds(request);
  const calls: ModelCall[] = [];
  let text = "";
  const replay = body.output.filter(isObject).map((item) => {
    if (item.type === "message") {
      text += textOf(item.content);
    } else if (item.type === "function_call" || item.type === "custom_tool_call") {
      const call = { id: nextId(item.call_id), tool: asText(item.name ?? ""), args: item.arguments ?? item.input };
      calls.push(call);
      return { ...item, call_id: call.id };
    } else if (item.type !== "reasoning") {
      failure ??= new Failure("unparsable", `The response holds an item of type ${item.type}, which cannot be judged.`);
    }
    return item;
  });
  const usage = fieldsOf(body.usage);
  const tokens = tokensOf(usage.input_tokens, usage.output_tokens, usage.input_tokens_details);
  return { text, calls, replay, tokens, failure };
}

/** OpenAI's Responses API. */
export const responses: WireFormat = {
  write({ system, messages, tools, schema }) {
    const rename = renamer(tools);
    const input = messages.map((item) => (item.type === "function_call" ? rename(item) : item));
    const body: JsonObject = { ...(system && { instructions: system }), input };
    // Strict mode would make the server rewrite the schemas, and so test other tools than the suite's.
    if (tools.length > 0)
      body.tools = tools.map((tool) => ({ type: "function", ...rename(validFunction(tool)), strict: false }));
    if (schema) body.text = { format: { type: "json_schema", name: "reply", schema, strict: false } };
    return body;
  },
  // The rest of a response repeats the request.
  essence: ({ status = null, incomplete_details = null, output = null, usage = null }) => ({
    status,
    incomplete_details,
    output,
    usage,
  }),
  read,
  callMessages: ({ id, tool, args }) => [
    { type: "function_call", call_id: id, name: tool, arguments: JSON.stringify(args) },
  ],
  resultMessage: (call, output) => ({ type: "function_call_output", call_id: call.id, output }),
};
