import { type ChatRequest, Ollama } from "ollama/browser";
import { digest } from "../data/digest.js";
import { asText, fieldsOf, isObject, type JsonObject } from "../data/json.js";
import { shorten } from "../data/text.js";
import { Failure } from "../failure/failure.js";
import { addressIdentity } from "../network/secrets.js";
import type { Services } from "../network/services.js";
import type { Meter } from "../network/usage.js";
import { rawTextOf, recoverCalls } from "./call-text.js";
import { Endpoint, type EndpointSettings } from "./endpoint.js";
import {
  callIds,
  functionOf,
  type Model,
  type ModelCall,
  type ModelReply,
  type ModelRequest,
  tokensOf,
  unreadable,
} from "./model.js";

export interface OllamaSettings extends EndpointSettings {
  readonly host: string;
  /** Whether the suite names the host. Otherwise a model's name means the same on any Ollama. */
  readonly isHostNamed: boolean;
  readonly model: string;
  readonly contextSize: number;
  readonly think?: ChatRequest["think"];
  readonly temperature?: number;
  readonly options: JsonObject;
}

/** Without these, Ollama cuts long prompts and drops calls, and says nothing. */
const NOTHING_SILENT = { truncate: false, shift: false, logprobs: true };

/** What is kept of a reply: the logprobs as one text, and no timings. */
function essence(reply: JsonObject): JsonObject {
  const { message = null, done = null, done_reason = null, prompt_eval_count = null, eval_count = null } = reply;
  return { message, done, done_reason, prompt_eval_count, eval_count, rawText: rawTextOf(reply.logprobs) };
}

function failureOf({ done, done_reason: reason }: JsonObject): Failure | undefined {
  if (done !== true)
    return new Failure("cut-off", "Ollama broke the reply off, as it does when a model repeats itself.");
  if (reason === "length") return new Failure("cut-off", "The reply reached options.num_predict or contextSize.");
  return reason === "stop" ? undefined : new Failure("error", `The reply ended with "${reason}".`);
}

const wireCall = ({ id, tool, args }: ModelCall) => ({
  id,
  function: { name: tool, arguments: isObject(args) ? args : {} },
});

function read(body: JsonObject, request: ModelRequest): ModelReply {
  const { message } = body;
  if (!isObject(message)) throw new Failure("unparsable", "The reply has no message.");
  const nextId = callIds(request);
  const parsed = [message.tool_calls ?? []].flat().map((call) => {
    const { id, function: named } = fieldsOf(call);
    const { name = "", arguments: args } = isObject(named) ? named : { arguments: unreadable(call) };
    return { id: nextId(id), tool: asText(name), args };
  });
  const raw = recoverCalls(asText(body.rawText ?? ""), parsed, request.tools);
  const calls = raw.calls?.map((call) => ({ ...call, id: nextId(undefined) })) ?? parsed;
  const lost = raw.lost && new Failure("leaked-call", `Ollama gave no call for: ${shorten(raw.lost, 400)}`);
  return {
    text: asText(message.content ?? ""),
    calls,
    replay: [raw.calls ? { ...message, tool_calls: calls.map(wireCall) } : message],
    tokens: tokensOf(body.prompt_eval_count, body.eval_count),
    failure: lost || failureOf(body),
  };
}

/** A model on Ollama's own API. */
export function ollamaModel(settings: OllamaSettings, services: Services): Model {
  const { host, model, think, temperature, headers } = settings;
  const endpoint = new Endpoint(settings, services);
  const client = new Ollama({ host, fetch: endpoint.fetch });
  const contextSize = Number(settings.options.num_ctx ?? settings.contextSize);
  const options: Record<string, unknown> = {
    num_ctx: contextSize,
    num_predict: 2048,
    temperature,
    ...settings.options,
  };
  const chat = (content: object, meter: Meter) =>
    endpoint.request(() => client.chat({ model, think, ...content, ...NOTHING_SILENT, stream: false }), meter);

  /** Older servers ignore `truncate`. One that does must not be trusted with a prompt that could outgrow its context. */
  async function keepsPromptsWhole(meter: Meter): Promise<boolean> {
    const messages = [{ role: "user", content: "7 ".repeat(contextSize) }];
    try {
      const reply = await chat({ messages, options: { num_ctx: contextSize, num_predict: 1 } }, meter);
      // Cloud and MLX models ignore num_ctx. They read it all, and refuse what passes their own limit.
      return Number(reply.prompt_eval_count) > contextSize;
    } catch (error) {
      if (error instanceof Failure && error.cause === "cut-off") return true;
      probe = undefined;
      throw error;
    }
  }
  let probe: Promise<boolean> | undefined;

  async function requireWholePrompt(content: JsonObject, meter: Meter): Promise<void> {
    // A token is at least a byte, so a prompt with fewer bytes than this fits, with room for the template.
    if (Buffer.byteLength(JSON.stringify(content)) <= contextSize - 1024) return;
    probe ??= keepsPromptsWhole(meter);
    if (await probe) return;
    throw new Failure("rejected", "This Ollama cuts long prompts without telling. Upgrade it to 0.24 or later.", true);
  }

  return {
    identity: digest([
      "ollama",
      model,
      think,
      options,
      settings.isHostNamed && addressIdentity(new URL(host), headers, services.env),
    ]),
    read,
    async send(request, meter) {
      const { system, messages, tools, schema } = request;
      const content: JsonObject = {
        messages: system ? [{ role: "system", content: system }, ...messages] : [...messages],
      };
      if (tools.length > 0) content.tools = tools.map((tool) => ({ type: "function", function: functionOf(tool) }));
      if (schema) content.format = schema;
      await requireWholePrompt(content, meter);
      const seed = typeof options.seed === "number" ? options.seed + request.repeat : request.seed();
      return essence(await chat({ ...content, options: { ...options, seed } }, meter));
    },
    callMessages: (call) => [{ role: "assistant", content: "", tool_calls: [wireCall(call)] }],
    resultMessage: (call, content) => ({ role: "tool", tool_name: call.tool, tool_call_id: call.id, content }),
  };
}
