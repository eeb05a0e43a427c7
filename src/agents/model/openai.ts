import { z } from "zod";
import type { JsonObject } from "../../data/json.js";
import type { Meter } from "../../episode/usage.js";
import { placeOf } from "../../files/place.js";
import { defineProvider } from "../agent.js";
import { chatModel } from "./chat-completions.js";
import { Endpoint } from "./endpoint.js";
import { modelAgent } from "./loop.js";
import { headersOf, type ModelRequest, modelFields } from "./model.js";
import { responsesModel } from "./responses.js";

const OPENAI_URL = "https://api.openai.com/v1";

/** Sends a request body, with the suite's own fields added, and gives the reply's JSON. */
export type Send = (body: JsonObject, request: ModelRequest, meter: Meter) => Promise<JsonObject>;

const schema = z.strictObject({
  ...modelFields,
  api: z.enum(["chat", "responses"]).default("chat").describe("Chat Completions or Responses."),
});

export const provider = defineProvider({
  schema,
  async start(settings, services, at) {
    const { env } = services;
    const usual = services.url(env.OPENAI_BASE_URL || OPENAI_URL, placeOf("OPENAI_BASE_URL"));
    const base = settings.baseUrl ? services.url(settings.baseUrl, at("baseUrl")) : usual;
    // The user's OpenAI key must not go to whatever server a suite names.
    const isOpenAi = base.origin === new URL(OPENAI_URL).origin;
    const inherited = !settings.baseUrl || (isOpenAi && !env.OPENAI_BASE_URL) ? env.OPENAI_API_KEY?.trim() : undefined;
    const headers = headersOf(settings, settings.apiKey ?? inherited, services, at);
    if (isOpenAi && !("authorization" in headers)) throw at("provider").error("No key for OpenAI. Set OPENAI_API_KEY.");

    const model = services.expand(settings.model, at("model"), false);
    const advice = {
      noServer: `Start the server, or correct ${settings.baseUrl ? "baseUrl" : "OPENAI_BASE_URL"}.`,
      badKey:
        settings.baseUrl || settings.apiKey
          ? "Check agent.apiKey. A suite's own baseUrl gets only the key that the suite names, such as apiKey: ${MY_KEY}."
          : "Check OPENAI_API_KEY.",
      noModel: `Check that this server has a model named "${model}". A baseUrl usually ends in /v1.`,
    };
    const endpoint = new Endpoint({ ...settings, headers, timeout: settings.timeout ?? 180_000, advice }, services);

    const { OpenAiClient } = await import("./openai-client.js");
    const client = new OpenAiClient(base, settings.api === "chat" ? "/chat/completions" : "/responses", endpoint);
    let isOllama = false;
    const send: Send = async (content, request, meter) => {
      const { temperature, options } = settings;
      const seed = typeof options.seed === "number" ? options.seed + request.repeat : undefined;
      const body = { model, temperature, logprobs: isOllama || undefined, ...options, seed, ...content };
      const reply = await client.send(body, meter);
      if (reply.system_fingerprint !== "fp_ollama" || "logprobs" in options || body.logprobs) return reply;
      isOllama = true;
      if (!services.isConcurrencyFixed) services.throttle.capAt(1);
      services.warn("This server is Ollama, whose /v1 cuts long prompts without telling. Use provider: ollama.");
      // Only logprobs show the calls that Ollama discards, so a reply without them is not evidence.
      return send(content, request, meter);
    };
    return modelAgent(settings.api === "chat" ? chatModel(send) : responsesModel(send), { ...settings, model });
  },
});
