import { z } from "zod";
import type { Json, JsonObject } from "../../data/json.js";
import type { Failure } from "../../episode/failure.js";
import type { Meter } from "../../episode/usage.js";
import { count, duration, jsonObject, text } from "../../files/fields.js";
import type { Services } from "../../network/services.js";
import { inputSchema, type ToolSpec } from "../../world/tool.js";
import { agentFields, type PlaceOf } from "../agent.js";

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
  readonly tokens?: { input: number; output: number };
  /** The reply is not whole. What it does hold is still judged. */
  readonly failure?: Failure;
}

/** One provider's wire format. */
export interface Model {
  reply(request: ModelRequest, meter: Meter): Promise<ModelReply>;
  /** The messages in which the model would have made this call. */
  callMessages(call: ModelCall & { args: JsonObject }): JsonObject[];
  resultMessage(call: ModelCall, text: string): JsonObject;
}

/** Settings of every model that runs in our loop. */
export const modelFields = {
  ...agentFields,
  model: text,
  baseUrl: text.optional(),
  apiKey: text.optional().describe("Write ${NAME} to read it from the environment."),
  headers: z.record(z.string(), text).default({}),
  temperature: z.number().min(0).optional(),
  options: jsonObject
    .default({})
    .describe("Further request fields (openai) or model options (ollama), sent as written."),
  timeout: duration.optional().describe("For one reply."),
  retries: z.int().min(0).max(20).default(4).describe("After a failed connection or an overloaded server."),
  maxSteps: count.default(12).describe("Replies in one turn before the agent counts as looping."),
  price: z
    .strictObject({ input: z.number().min(0), output: z.number().min(0) })
    .optional()
    .describe("For a million tokens, in any currency."),
};

export type ModelSettings = z.output<z.ZodObject<typeof modelFields>>;

/** The headers of every request to a model. `key` is the suite's own, or one that this server may inherit. */
export function headersOf({ headers }: ModelSettings, key: string | undefined, services: Services, at: PlaceOf) {
  return {
    "content-type": "application/json",
    ...services.headers(key ? { authorization: `Bearer ${key}` } : {}, at("apiKey")),
    ...services.headers(headers, at("headers")),
  };
}

export function functionOf(tool: ToolSpec): JsonObject {
  return { name: tool.name, description: tool.description, parameters: inputSchema(tool) };
}

export function tokensOf(input: Json | undefined, output: Json | undefined): ModelReply["tokens"] {
  return typeof input === "number" && typeof output === "number" ? { input, output } : undefined;
}

/** Gives each call an id, keeping the server's unless it is missing or repeated. */
export function callIds(request: ModelRequest): (given: Json | undefined) => string {
  const used = new Set<string>();
  return (given) => {
    const isNew = typeof given === "string" && given !== "" && !used.has(given);
    const isFresh = isNew && !request.messages.some((message) => (message.tool_call_id ?? message.call_id) === given);
    const id = isFresh ? given : madeUpId(request.messages.length, used.size);
    used.add(id);
    return id;
  };
}

/** Nine letters and digits, which is what the strictest servers take. */
export function madeUpId(position: number, index: number): string {
  return `c${String(position).padStart(4, "0")}${String(index).padStart(4, "0")}`;
}
