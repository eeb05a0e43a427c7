import { OpenAI } from "openai/client";
import type { ChatCompletionCreateParamsNonStreaming } from "openai/resources/chat/completions";
import { digest } from "../data/digest.js";
import type { JsonObject } from "../data/json.js";
import type { Failure } from "../failure/failure.js";
import { addressIdentity } from "../network/secrets.js";
import type { Services } from "../network/services.js";
import type { Meter } from "../network/usage.js";
import { chatCompletions, withSignature } from "./chat-completions.js";
import { Endpoint, type EndpointSettings } from "./endpoint.js";
import type { Model, ModelRequest } from "./model.js";
import { responses } from "./responses.js";
import { essenceOf, speaking } from "./speaking.js";

export interface OpenAiSettings extends EndpointSettings {
  readonly base: URL;
  readonly model: string;
  readonly api: "chat" | "responses";
  readonly temperature?: number;
  /** Further fields of each request. */
  readonly options: JsonObject;
}

/** A model on an OpenAI-compatible server. */
export function openAiModel(settings: OpenAiSettings, services: Services): Model {
  const { base, model, api, temperature, options, timeout, headers } = settings;
  const endpoint = new Endpoint(settings, services);
  const client = new OpenAI({
    baseURL: base.origin + base.pathname,
    defaultQuery: Object.fromEntries(base.searchParams),
    // The endpoint adds the key, so the client need not build that header. It only insists on having some credential.
    apiKey: null,
    adminAPIKey: "unused",
    defaultHeaders: { Authorization: null },
    fetch: endpoint.fetch,
    maxRetries: 0,
    timeout,
    logLevel: "off",
  });
  const create = async (body: object) => {
    const request =
      api === "chat"
        ? client.chat.completions.create(body as ChatCompletionCreateParamsNonStreaming)
        : client.responses.create(body);
    return (await request.asResponse()).json();
  };

  const format = api === "chat" ? chatCompletions : responses;

  let isOllama = false;
  let needsSignatures = false;
  async function send(request: ModelRequest, meter: Meter): Promise<JsonObject> {
    const seed = typeof options.seed === "number" ? options.seed + request.repeat : undefined;
    const fields = { temperature, logprobs: isOllama || undefined, ...options, seed };
    let wasSigned = false;
    const call = () => {
      wasSigned = needsSignatures;
      const messages = wasSigned ? request.messages.map(withSignature) : request.messages;
      return create({ model, ...fields, ...format.write({ ...request, messages }) });
    };
    // A gateway can give Gemini any name, so only its complaint tells.
    const startSigning = ({ message }: Failure) => {
      if (wasSigned || !message.includes("thought_signature")) return false;
      needsSignatures = true;
      return true;
    };
    const reply = await endpoint.request(call, meter, startSigning);
    if (reply.system_fingerprint !== "fp_ollama" || "logprobs" in options || fields.logprobs) return reply;
    isOllama = true;
    if (!services.isConcurrencyFixed) services.throttle.capAt(1);
    services.warn("This server is Ollama, whose /v1 cuts long prompts without telling. Use provider: ollama.");
    // Only logprobs show the calls that Ollama discards, so a reply without them is not evidence.
    return request.tools.length > 0 ? send(request, meter) : reply;
  }

  return {
    identity: digest([api, model, temperature, options, addressIdentity(base, headers, services.env)]),
    send: async (request, meter) => essenceOf(await send(request, meter), format),
    ...speaking(format),
  };
}
