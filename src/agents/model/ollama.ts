import type { ChatRequest } from "ollama";
import { z } from "zod";
import { asText, isObject, type JsonObject } from "../../data/json.js";
import { shorten } from "../../data/text.js";
import { Failure } from "../../episode/failure.js";
import type { Meter } from "../../episode/usage.js";
import { count } from "../../files/fields.js";
import { placeOf } from "../../files/place.js";
import { defineProvider } from "../agent.js";
import { recoverCalls } from "./call-text.js";
import { Endpoint } from "./endpoint.js";
import { modelAgent } from "./loop.js";
import {
  callIds,
  functionOf,
  headersOf,
  type Model,
  type ModelCall,
  type ModelReply,
  type ModelRequest,
  modelFields,
  tokensOf,
} from "./model.js";

/** OLLAMA_HOST is also the server's bind address, and may lack a scheme or a port. */
function hostUrl(host = ""): string {
  if (host.includes("://")) return host.replace("//0.0.0.0", "//127.0.0.1");
  const [, name, port] = /^(.*?)(?::(\d+))?$/.exec(host) ?? [];
  return `http://${!name || name === "0.0.0.0" || name === "[::]" ? "127.0.0.1" : name}:${port ?? 11434}`;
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
    const { id, function: named } = isObject(call) ? call : ({} as JsonObject);
    const { name = "", arguments: args } = isObject(named) ? named : { arguments: `?${asText(call)}` };
    return { id: nextId(id), tool: asText(name), args };
  });
  const raw = recoverCalls(body.logprobs, parsed, request.tools);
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

export const provider = defineProvider({
  schema: z.strictObject({
    ...modelFields,
    contextSize: count.default(8192).describe("In tokens. A longer conversation is unknown, never cut."),
    think: z.union([z.boolean(), z.enum(["low", "medium", "high"])]).optional(),
  }),
  async start(settings, services, at) {
    const base = settings.baseUrl
      ? services.url(hostUrl(services.expand(settings.baseUrl, at("baseUrl"), false)), at("baseUrl"))
      : services.url(hostUrl(services.env.OLLAMA_HOST?.trim()), placeOf("OLLAMA_HOST"));
    const host = base.origin + base.pathname.replace(/\/(v1|api)?\/?$/, "");
    const inherited = base.origin === "https://ollama.com" ? services.env.OLLAMA_API_KEY : undefined;
    const headers = headersOf(settings, settings.apiKey ?? inherited, services, at);
    const name = services.expand(settings.model, at("model"), false);
    const advice = {
      noServer: "Start it with `ollama serve`, or set OLLAMA_HOST or baseUrl.",
      badKey: "Check agent.apiKey.",
      noModel: `Get it with \`ollama pull ${name}\`.`,
    };
    const endpoint = new Endpoint({ ...settings, headers, timeout: settings.timeout ?? 600_000, advice }, services);
    // Ollama works on one request at a time unless told otherwise. More would only queue, and use up their deadlines.
    if (!services.isConcurrencyFixed) services.throttle.capAt(Number(services.env.OLLAMA_NUM_PARALLEL) || 1);

    const { Ollama } = await import("ollama/browser");
    const contextSize = Number(settings.options.num_ctx ?? settings.contextSize);
    const chat = async (content: JsonObject, seed: number, meter: Meter) => {
      const send = (_url: unknown, init?: RequestInit) => endpoint.fetch(`${host}/api/chat`, String(init?.body), meter);
      const options = {
        num_ctx: contextSize,
        num_predict: 2048,
        temperature: settings.temperature,
        ...settings.options,
        seed,
      };
      // Without the last three, Ollama cuts long prompts and drops calls, and says nothing.
      const body = {
        model: name,
        think: settings.think,
        options,
        ...content,
        truncate: false,
        shift: false,
        logprobs: true,
        stream: false,
      };
      return (await new Ollama({ host, fetch: send }).chat(
        body as ChatRequest & { stream: false },
      )) as unknown as JsonObject;
    };

    /** Older servers ignore `truncate`. One that does must not be trusted with a prompt that could outgrow its context. */
    const refusesLongPrompts = async (meter: Meter) => {
      const content = {
        messages: [{ role: "user", content: "7 ".repeat(contextSize) }],
        options: { num_ctx: contextSize, num_predict: 1 },
      };
      try {
        await chat(content, 0, meter);
        return false;
      } catch (error) {
        if (error instanceof Failure && error.cause === "cut-off") return true;
        probe = undefined;
        throw error;
      }
    };
    let probe: Promise<boolean> | undefined;

    const model: Model = {
      async reply(request, meter) {
        const { system, messages, tools, schema } = request;
        const content: JsonObject = {
          messages: system ? [{ role: "system", content: system }, ...messages] : [...messages],
        };
        if (tools.length > 0) content.tools = tools.map((tool) => ({ type: "function", function: functionOf(tool) }));
        if (schema) content.format = schema;
        // A token is at least a byte, so a prompt with fewer bytes than this fits, with room for the template.
        if (Buffer.byteLength(JSON.stringify(content)) > contextSize - 1024) {
          probe ??= refusesLongPrompts(meter);
          if (!(await probe))
            throw new Failure(
              "rejected",
              "This Ollama cuts long prompts without telling. Upgrade it to 0.24 or later.",
              true,
            );
        }
        const given = settings.options.seed;
        return read(
          await chat(content, typeof given === "number" ? given + request.repeat : request.seed(), meter),
          request,
        );
      },
      callMessages: (call) => [{ role: "assistant", content: "", tool_calls: [wireCall(call)] }],
      resultMessage: (call, content) => ({ role: "tool", tool_name: call.tool, tool_call_id: call.id, content }),
    };
    return modelAgent(model, { ...settings, model: name });
  },
});
