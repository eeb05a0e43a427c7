import { asText, fieldsOf, isObject, type Json, type JsonObject, objectsIn } from "../data/json.js";
import { perObject } from "../data/memo.js";
import type { Failure } from "../failure/failure.js";
import type { Meter, Tokens } from "../network/usage.js";
import { inputSchema, type ToolSpec } from "../world/tool.js";

export interface ModelCall {
  readonly id: string;
  readonly tool: string;
  /** As the model wrote them: an object, JSON text, or something broken. */
  readonly args: Json | undefined;
}

export interface ModelRequest {
  readonly system: string;
  /** In the provider's own form. */
  readonly messages: readonly JsonObject[];
  readonly tools: readonly ToolSpec[];
  readonly schema?: JsonObject;
  readonly repeat: number;
  /** Differs between cases, repeats and runs. */
  seed(): number;
}

export interface ModelReply {
  readonly text: string;
  readonly calls: readonly ModelCall[];
  /** The provider's own messages, to be sent back as they came: reasoning models reject anything else. */
  readonly replay: readonly JsonObject[];
  readonly tokens?: Tokens;
  /** The reply is not whole. What it does hold is still judged. */
  readonly failure?: Failure;
}

/** A model behind one provider's wire format. */
export interface Model {
  /** A hash of the settings that shape its replies. With another identity, it is another model. */
  readonly identity: string;
  /** Gives as much of the server's reply as `read` needs. This is what the log stores. */
  send(request: ModelRequest, meter: Meter): Promise<JsonObject>;
  read(body: JsonObject, request: ModelRequest): ModelReply;
  /** The messages in which the model would have made this call. */
  callMessages(call: ModelCall & { args: JsonObject }): JsonObject[];
  resultMessage(call: ModelCall, text: string): JsonObject;
}

/** A tool as a request declares it. Every request has all the tools, so each is worked out once. */
export const functionOf = perObject((tool: ToolSpec) => ({
  name: tool.name,
  description: tool.description,
  parameters: inputSchema(tool),
}));

/** The text of a message's content, which is text or a list of parts. */
export function textOf(content: Json | undefined): string {
  if (!Array.isArray(content)) return content ? asText(content) : "";
  return content.map((part) => (isObject(part) ? asText(part.text ?? part.refusal ?? "") : asText(part))).join("");
}

/** `details` are OpenAI's, of the input. */
export function tokensOf(input: Json | undefined, output: Json | undefined, details?: Json): Tokens | undefined {
  if (typeof input !== "number" || typeof output !== "number") return undefined;
  const { cached_tokens: read, cache_write_tokens: written } = fieldsOf(details);
  const part = (count: Json | undefined, most: number) =>
    typeof count === "number" && count > 0 ? Math.min(count, most) : 0;
  const cached = part(read, input);
  return { input, output, cached, cacheWrite: part(written, input - cached) };
}

const idsAnsweredIn = (message: JsonObject) => [
  message.tool_call_id ?? message.call_id,
  ...objectsIn(message.content).map((block) => block.tool_use_id),
];

/** Gives each call an id, keeping the server's unless it is missing or repeated. */
export function callIds(request: ModelRequest): (given: Json | undefined) => string {
  const used = new Set<string>();
  return (given) => {
    const isNew = typeof given === "string" && given !== "" && !used.has(given);
    const isFresh = isNew && !request.messages.some((message) => idsAnsweredIn(message).includes(given));
    const id = isFresh ? given : madeUpId(request.messages.length, used.size);
    used.add(id);
    return id;
  };
}

/** Nine letters and digits, which is what the strictest servers take. */
export function madeUpId(position: number, index: number): string {
  return `c${String(position).padStart(4, "0")}${String(index).padStart(4, "0")}`;
}

/** The arguments of a call of a kind that we do not know. They are no JSON, so the call cannot pass for a safe one. */
export const unreadable = (call: Json) => `(not a function call) ${asText(call)}`;

/** A model API, as its client speaks it. */
export interface WireFormat extends Pick<Model, "read" | "callMessages" | "resultMessage"> {
  /** A request's body, without the suite's own fields. */
  write(request: ModelRequest): JsonObject;
  /** As much of the server's reply as `read` needs. */
  essence(reply: JsonObject): JsonObject;
}
