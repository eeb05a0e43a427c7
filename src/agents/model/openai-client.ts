import { OpenAI } from "openai/client";
import { isObject, type JsonObject } from "../../data/json.js";
import { Failure } from "../../episode/failure.js";
import type { Meter } from "../../episode/usage.js";
import type { Endpoint } from "./endpoint.js";

type Built = Awaited<ReturnType<OpenAI["buildRequest"]>>;

/** One request's own data. The SDK rewrites errors from its transport, so the real one is kept here. */
interface Exchange {
  readonly body: string;
  readonly meter: Meter;
  error?: unknown;
}

/**
 * The SDK on our endpoint. Its own headers are not built: it would add ones from the environment that are meant for
 * OpenAI alone, and building them costs as much as the request.
 */
export class OpenAiClient extends OpenAI {
  readonly #url: string;

  constructor(
    base: URL,
    private readonly path: string,
    private readonly endpoint: Endpoint,
  ) {
    super({ apiKey: "unused", baseURL: base.origin + base.pathname, maxRetries: 0, logLevel: "off" });
    this.#url = this.buildURL(path, Object.fromEntries(base.searchParams));
  }

  async send(body: object, meter: Meter): Promise<JsonObject> {
    const exchange: Exchange = { body: JSON.stringify(body), meter };
    try {
      const reply = await this.post(this.path, { body: exchange });
      if (isObject(reply)) return reply;
    } catch (error) {
      throw exchange.error ?? error;
    }
    throw new Failure("unparsable");
  }

  override async buildRequest({ body }: { body?: unknown }): Promise<Built> {
    return { req: { exchange: body } as unknown as Built["req"], url: this.#url, timeout: 0 };
  }

  override async fetchWithTimeout(_url: unknown, init: unknown): Promise<Response> {
    const { exchange } = init as { exchange: Exchange };
    try {
      return await this.endpoint.fetch(this.#url, exchange.body, exchange.meter);
    } catch (error) {
      exchange.error = error;
      throw error;
    }
  }
}
