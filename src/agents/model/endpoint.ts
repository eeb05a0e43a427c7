import { isObject, type JsonObject, nestsDeeper, parseJson } from "../../data/json.js";
import { LIMITS } from "../../data/limits.js";
import { shorten } from "../../data/text.js";
import { Failure } from "../../episode/failure.js";
import type { Meter } from "../../episode/usage.js";
import type { Services } from "../../network/services.js";
import { ConnectionFailure } from "../../network/transport.js";
import { type Advice, classify, retryAfter } from "./server-errors.js";

export interface EndpointSettings {
  readonly headers: Readonly<Record<string, string>>;
  readonly timeout: number;
  readonly retries: number;
  readonly advice: Advice;
}

const LONGEST_WAIT_MS = 10 * 60_000;
const MOST_TRIES = 30;
/** After this many requests in a row have failed for good, the rest would too. */
const FAILURES_IN_A_ROW = 20;
const JSON_HEADERS = new Headers({ "content-type": "application/json" });

/** A model server. This is the one retry layer: the SDKs above it only ever see a JSON object with status 200. */
export class Endpoint {
  #answers = 0;
  #failuresInARow = 0;
  readonly #urls = new Map<string, URL>();

  constructor(
    private readonly settings: EndpointSettings,
    private readonly services: Services,
  ) {}

  /** What an SDK's `fetch` returns. Building a real Response would double the cost of a request. */
  async fetch(url: string, body: string, meter: Meter): Promise<Response> {
    const reply = await this.post(url, body, meter);
    return { ok: true, status: 200, url, headers: JSON_HEADERS, json: async () => reply } as Response;
  }

  async post(url: string, body: string, meter?: Meter): Promise<JsonObject> {
    const { throttle } = this.services;
    let retries = 0;
    for (let tries = 1; ; tries++) {
      const answersBefore = this.#answers;
      const outcome = await this.#try(url, body, meter);
      if ("reply" in outcome) return outcome.reply;
      const { failure, isRateLimit, waits } = outcome;
      const mayRetry = !failure.fatal && (failure.cause === "connection" || failure.cause === "overload");
      // Being told to slow down while others get through is no sign of an outage.
      const isFree = isRateLimit && (throttle.limit > 1 || this.#answers > answersBefore);
      if (!mayRetry || tries >= MOST_TRIES || (!isFree && retries++ >= this.settings.retries))
        throw this.#giveUp(failure);
      if (!waits) await throttle.wait(Math.min(8000, 125 * 2 ** retries) * (1 + Math.random()));
    }
  }

  #giveUp(failure: Failure): Failure {
    if (failure.fatal || failure.cause === "filtered" || ++this.#failuresInARow < FAILURES_IN_A_ROW) return failure;
    return new Failure(
      failure.cause,
      `${FAILURES_IN_A_ROW} requests in a row failed. The last: ${failure.message}`,
      true,
    );
  }

  async #try(
    address: string,
    body: string,
    meter?: Meter,
  ): Promise<{ reply: JsonObject } | { failure: Failure; isRateLimit?: boolean; waits?: boolean }> {
    const { throttle, transport, secrets } = this.services;
    const { headers, timeout, advice } = this.settings;
    const url = this.#urls.get(address) ?? new URL(address);
    this.#urls.set(address, url);
    const round = await throttle.enter();
    try {
      meter?.request();
      const started = performance.now();
      const response = await transport.send({ url, method: "POST", headers, body, timeout });
      const reply = parseJson(response.text);
      if (response.status === 200 && !(isObject(reply) && reply.error)) {
        if (!isObject(reply) || nestsDeeper(reply, 4 * LIMITS.nesting)) {
          const start = shorten(secrets.mask(response.text), 200) || "(nothing)";
          return { failure: new Failure("unparsable", `The server sent no usable JSON object, but: ${start}`) };
        }
        this.#answers++;
        this.#failuresInARow = 0;
        throttle.answered(round, (performance.now() - started) / timeout);
        return { reply };
      }
      const failure = classify(response, reply, { advice, hasAnswered: this.#answers > 0, mask: secrets.mask });
      if (failure.cause !== "overload") return { failure };
      const wait = retryAfter(response);
      if (wait && wait > LONGEST_WAIT_MS) {
        const minutes = Math.ceil(wait / 60_000);
        return {
          failure: new Failure(
            "overload",
            `${failure.message}\nResume in ${minutes} minutes, as the server asks.`,
            true,
          ),
        };
      }
      if (wait) throttle.pause(wait);
      if (response.status === 429 || response.status === 503) throttle.slowDown(round);
      return { failure, isRateLimit: response.status === 429, waits: wait !== undefined };
    } catch (error) {
      if (!(error instanceof Failure) || error.cause === "budget" || this.services.signal.aborted) throw error;
      const isNoServer = error instanceof ConnectionFailure && !error.sent && this.#answers === 0;
      return { failure: isNoServer ? new Failure("connection", `${error.message}\n${advice.noServer}`, true) : error };
    } finally {
      throttle.leave();
    }
  }
}
