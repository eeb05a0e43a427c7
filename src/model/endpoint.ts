import { isObject, type JsonObject, nestsDeeper } from "../data/json.js";
import { LIMITS } from "../data/limits.js";
import { shorten } from "../data/text.js";
import { Failure } from "../failure/failure.js";
import { FailureStreak } from "../failure/streak.js";
import { withRetries } from "../network/retry.js";
import type { Services } from "../network/services.js";
import { ConnectionFailure, type HttpResponse } from "../network/transport.js";
import type { Meter } from "../network/usage.js";
import { type Advice, classify, Overload, rejectedOutput } from "./server-errors.js";

export interface EndpointSettings {
  /** With lower-case names. */
  readonly headers: Readonly<Record<string, string>>;
  readonly timeout: number;
  readonly retries: number;
  readonly advice: Advice;
}

/** The SDKs add headers from the environment that are meant for their makers' servers alone. Only these go on. */
const passedOn = (made: Headers) =>
  Object.fromEntries(["accept", "content-type", "user-agent"].map((name) => [name, made.get(name) ?? ""]));

/** Takes a Failure out through an SDK, which would rewrite one that mentions a time-out. */
class FetchError extends Error {
  constructor(readonly failure: unknown) {
    super("The request failed.");
  }
}

/** Changes what a call sends, so that the server will take it. Gives false if it cannot help with this failure. */
type Mend = (failure: Failure) => boolean;

/** A reply that has arrived whole. Passing it through a body's stream again would cost as much as the request did. */
class ArrivedJson extends Response {
  constructor(private readonly arrived: string) {
    super();
  }

  override readonly text = async () => this.arrived;
  override readonly json = async () => JSON.parse(this.arrived);
}

function failureBehind(error: unknown): unknown {
  const thrown = error instanceof Error && error.cause instanceof FetchError ? error.cause : error;
  if (thrown instanceof FetchError) return thrown.failure;
  return thrown instanceof SyntaxError ? new Failure("unparsable", "The server sent broken JSON.") : thrown;
}

/** A model server. It gives an SDK its `fetch`, and paces, meters and retries the SDK's requests. */
export class Endpoint {
  #answers = 0;
  #url?: URL;
  /** An SDK sends the same ones each time. */
  #headers?: Readonly<Record<string, string>>;
  readonly #streak = new FailureStreak("requests");

  constructor(
    private readonly settings: EndpointSettings,
    private readonly services: Services,
  ) {}

  /**
   * For an SDK's `fetch` option. It follows no redirect, and rejects whatever is not a JSON object with status 200.
   * An error that holds what the model wrote is a reply all the same, and comes as `{ rejected }`.
   */
  readonly fetch = async (url: string | URL | Request, init: RequestInit = {}): Promise<Response> => {
    const { timeout } = this.settings;
    this.#headers ??= { ...passedOn(new Headers(init.headers)), ...this.settings.headers };
    if (this.#url?.href !== url) this.#url = new URL(String(url));
    try {
      const request = {
        url: this.#url as URL,
        method: "POST",
        headers: this.#headers,
        body: String(init.body),
        timeout,
      };
      const response = await this.services.transport.send(request);
      if (response.status !== 200) {
        const rejected = rejectedOutput(response, this.services.secrets.mask);
        if (rejected) return new ArrivedJson(JSON.stringify({ rejected }));
        throw this.#failureOf(response);
      }
      if (!response.text.trimStart().startsWith("{")) throw this.#unusable(response.text);
      return new ArrivedJson(response.text);
    } catch (error) {
      throw new FetchError(error);
    }
  };

  /** Makes an SDK's call, again if that is safe, and gives the reply's JSON. */
  async request(call: () => Promise<unknown>, meter: Meter, mend?: Mend): Promise<JsonObject> {
    try {
      const reply = await withRetries(
        () => this.#try(call, meter, mend),
        this.settings.retries,
        this.services.throttle,
      );
      this.#streak.end();
      return reply;
    } catch (error) {
      if (!this.#isServersFault(error) || error.cause === "filtered") throw error;
      throw this.#streak.extend(error);
    }
  }

  async #try(call: () => Promise<unknown>, meter: Meter, mend?: Mend): Promise<JsonObject> {
    const { throttle } = this.services;
    const answersBefore = this.#answers;
    const round = await throttle.enter();
    try {
      meter.request();
      const started = performance.now();
      const reply = this.#checked(await call());
      this.#answers++;
      throttle.answered(round, (performance.now() - started) / this.settings.timeout);
      return reply;
    } catch (error) {
      const failure = failureBehind(error);
      if (!this.#isServersFault(failure)) throw failure;
      if (failure instanceof ConnectionFailure) throw this.#afterLostConnection(failure);
      if (mend?.(failure)) throw Object.assign(failure, { retry: { after: 0, isFree: true } });
      if (!(failure instanceof Overload)) throw failure;
      const { status, after, isRateLimit } = failure;
      if (isRateLimit || status === 503) throttle.slowDown(round);
      // Being told to slow down while others get through is no sign of an outage.
      const isFree = isRateLimit && (throttle.limit > 1 || this.#answers > answersBefore);
      throw Object.assign(failure, { retry: { after, isFree, isRateLimit } });
    } finally {
      throttle.leave();
    }
  }

  #isServersFault(error: unknown): error is Failure {
    return error instanceof Failure && error.cause !== "budget" && !this.services.signal.aborted;
  }

  #afterLostConnection(failure: ConnectionFailure): Failure {
    const isNoServer = !failure.sent && this.#answers === 0;
    if (isNoServer) return new Failure("connection", `${failure.message}\n${this.settings.advice.noServer}`, true);
    return Object.assign(failure, { retry: {} });
  }

  #checked(reply: unknown): JsonObject {
    if (!isObject(reply) || nestsDeeper(reply, 4 * LIMITS.nesting))
      throw new Failure("unparsable", "The server's reply nests too deeply.");
    if (reply.error) throw this.#failureOf({ status: 200, headers: {}, text: JSON.stringify(reply) });
    return reply;
  }

  #unusable(text: string): Failure {
    const start = shorten(this.services.secrets.mask(text), 200) || "(nothing)";
    return new Failure("unparsable", `The server sent no JSON object, but: ${start}`);
  }

  #failureOf(response: HttpResponse): Failure {
    const context = { advice: this.settings.advice, hasAnswered: this.#answers > 0, mask: this.services.secrets.mask };
    return classify(response, context);
  }
}
