import { asText, fieldsOf, isObject, type Json, type JsonObject } from "../data/json.js";
import { perObject } from "../data/memo.js";
import { shorten } from "../data/text.js";
import { Failure } from "../failure/failure.js";
import { rawTextOf, recoverCalls } from "./call-text.js";
import {
  callIds,
  type ModelCall,
  type ModelReply,
  type ModelRequest,
  textOf,
  tokensOf,
  unreadable,
  type WireFormat,
} from "./model.js";
import { renamer } from "./tool-names.js";
import { validFunction } from "./valid-function.js";

const WHOLE = new Set([
  "stop",
  "tool_calls",
  "function_call",
  "eos",
  "eos_token",
  "end_turn",
  "stop_sequence",
  "tool_use",
]);

function failureOf({ finish_reason: reason, error }: JsonObject): Failure | undefined {
  if (error) return new Failure("error", `The reply holds an error: ${shorten(asText(error), 400)}`);
  if (reason === "length") return new Failure("cut-off", "The reply reached the token limit.");
  if (reason === "content_filter") return new Failure("filtered");
  return WHOLE.has(String(reason)) ? undefined : new Failure("error", `The reply ended with "${reason}".`);
}

function wireCall({ id, tool, args }: ModelCall, original: JsonObject = {}): JsonObject {
  if (original.type === "custom") return { ...original, id };
  const written = typeof args === "string" ? args.trim() || "{}" : JSON.stringify(args ?? {});
  return { ...original, id, type: "function", function: { name: tool, arguments: written } };
}

/** What is kept of a completion: its first choice, with the logprobs as one text, and the token counts. */
function essence({ choices, usage = null }: JsonObject): JsonObject {
  const first = Array.isArray(choices) ? choices[0] : undefined;
  if (!isObject(first)) return {};
  const { logprobs, ...choice } = first;
  return { choice, usage, ...(isObject(logprobs) && { rawText: rawTextOf(logprobs.content) }) };
}

function read(body: JsonObject, request: ModelRequest): ModelReply {
  const { choice, rawText } = body;
  if (!isObject(choice)) throw new Failure("unparsable", "The reply has no choices.");
  const failure = failureOf(choice);
  if (!isObject(choice.message)) throw failure ?? new Failure("unparsable", "The reply has no message.");
  const { tool_calls: listed, function_call: legacy, ...message } = choice.message;
  const originals = ([] as Json[]).concat(listed ?? [], legacy ? [{ function: legacy }] : []).map(fieldsOf);
  const nextId = callIds(request);
  let calls: ModelCall[] = originals.map((call) => {
    const named = call.function ?? call.custom;
    if (!isObject(named))
      return { id: nextId(call.id), tool: asText(call.name ?? call.type ?? ""), args: unreadable(call) };
    return { id: nextId(call.id), tool: asText(named.name ?? ""), args: named.arguments ?? named.input };
  });
  const raw = typeof rawText === "string" ? recoverCalls(rawText, calls, request.tools) : undefined;
  if (raw?.calls) calls = raw.calls.map((call) => ({ ...call, id: nextId(undefined) }));
  const isLost = raw?.lost || (calls.length === 0 && choice.finish_reason === "tool_calls");
  const wired = calls.map((call, index) => wireCall(call, originals[index]));
  const usage = fieldsOf(body.usage);
  return {
    text: textOf(message.content) || textOf(message.refusal),
    calls,
    replay: [{ role: "assistant", ...message, ...(wired.length > 0 && { tool_calls: wired }) }],
    tokens: tokensOf(usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details),
    failure:
      failure ?? (isLost ? new Failure("leaked-call", "The model made a call that the server dropped.") : undefined),
  };
}

/** The message with each of its calls changed. They are in the form of `wireCall`. */
function mapCalls(message: JsonObject, change: (call: JsonObject, index: number) => JsonObject): JsonObject {
  const calls = message.tool_calls;
  return Array.isArray(calls) ? { ...message, tool_calls: (calls as JsonObject[]).map(change) } : message;
}

/** What Google has for a call that Gemini did not make. Other servers reject the field. */
const NO_SIGNATURE = { google: { thought_signature: "skip_thought_signature_validator" } };

/** Gemini 3 wants a signature on the first call of each message. One that it gave is kept. */
export function withSignature(message: JsonObject): JsonObject {
  return mapCalls(message, (call, index) => (index === 0 ? { extra_content: NO_SIGNATURE, ...call } : call));
}

const wireTools = perObject((tools: ModelRequest["tools"]) => {
  const rename = renamer(tools);
  return tools.map((tool) => ({ type: "function", function: rename(validFunction(tool)) }));
});

/** OpenAI's Chat Completions, as compatible servers really speak it. */
export const chatCompletions: WireFormat = {
  write({ system, messages, tools, schema }) {
    const rename = renamer(tools);
    const renamed = (call: JsonObject) =>
      isObject(call.function) ? { ...call, function: rename(call.function) } : call;
    const sent = messages.map((message) => mapCalls(message, renamed));
    const body: JsonObject = { messages: system ? [{ role: "system", content: system }, ...sent] : sent };
    if (tools.length > 0) body.tools = wireTools(tools);
    if (schema) body.response_format = { type: "json_schema", json_schema: { name: "reply", schema } };
    return body;
  },
  essence,
  read,
  callMessages: (call) => [{ role: "assistant", content: null, tool_calls: [wireCall(call)] }],
  resultMessage: (call, content) => ({ role: "tool", tool_call_id: call.id, content }),
};
