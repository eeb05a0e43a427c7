import { createRequire } from "node:module";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Agent, Dispatcher } from "undici";
import { LIMITS } from "../data/limits.js";
import { Failure } from "../failure/failure.js";
import { type BodyText, bodyText } from "./body-text.js";
import type { Environment } from "./environment.js";
import { proxiesOf } from "./proxy.js";
import { publicUrl } from "./secrets.js";

/** A client certificate, and the authorities to trust in place of the usual ones, as PEM text. */
export interface Tls {
  readonly cert?: string;
  readonly key?: string;
  readonly passphrase?: string;
  readonly ca?: string;
}

export interface HttpRequest {
  readonly url: URL;
  readonly method: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string | Buffer;
  /** For the whole exchange, in milliseconds. */
  readonly timeout: number;
  /** Send it even after the run has stopped, as a clean-up must be. */
  readonly evenIfStopped?: boolean;
  /** Requests share connections only if this is the same object. */
  readonly tls?: Tls;
  /** Gets what had arrived of a response that then broke off. */
  readonly onPartial?: (response: HttpResponse) => void;
}

export interface HttpResponse extends BodyText {
  readonly status: number;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  /** The body as it came. */
  readonly bytes?: Buffer;
}

/** The connection failed. Unless it was `sent`, the server cannot have acted on the request. */
export class ConnectionFailure extends Failure {
  constructor(
    message: string,
    readonly sent: boolean,
  ) {
    super("connection", message);
  }
}

export const tooLate = (timeout: number) =>
  new Failure("timeout", `No whole reply came within ${timeout / 1000} s. If that is normal, raise timeout.`);

/** Firewalls turn away a request that has none. */
const USER_AGENT = "harmbound";

async function createDispatcher(env: Environment, tls?: Tls): Promise<Dispatcher> {
  const options = tls ? { connect: { ...tls } } : {};
  const proxies = proxiesOf(env);
  if (!proxies) {
    // The package's entry also loads fetch and WebSocket, which takes longer than a small run does.
    const Direct: typeof Agent = createRequire(import.meta.url)("undici/lib/dispatcher/agent.js");
    return new Direct(options);
  }
  const { EnvHttpProxyAgent } = await import("undici");
  // Proxies commonly allow CONNECT only for HTTPS.
  return new EnvHttpProxyAgent({ ...options, ...proxies, proxyTunnel: false });
}

function withUserAgent(headers: HttpRequest["headers"]): HttpRequest["headers"] {
  if (headers["user-agent"]) return headers;
  const name = Object.keys(headers).find((each) => each.toLowerCase() === "user-agent") ?? "user-agent";
  return { ...headers, [name]: headers[name] || USER_AGENT };
}

/** Every HTTP request of a run. It never retries, and follows no redirect, so credentials reach only the host named. */
export class Transport {
  readonly #dispatchers = new Map<Tls | undefined, Promise<Dispatcher>>();
  /**
   * Each ends one request. Destroying its dispatcher may not: that loses track of its pool once a connection drops.
   * A Set would keep finished requests in memory until the next full collection, through its outgrown tables.
   */
  readonly #stoppers: ((reason: Error) => void)[] = [];
  #turn?: Promise<void>;

  constructor(
    private readonly env: Environment,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => {
      for (const stop of [...this.#stoppers]) stop(signal.reason);
    });
  }

  /**
   * Waits until every socket that is ready has been read. The replies that came then go on step by step together, so
   * each piece of code runs many times while the processor has it cached.
   */
  #together(): Promise<void> {
    this.#turn ??= nextTurn().then(() => {
      this.#turn = undefined;
    });
    return this.#turn;
  }

  async send(request: HttpRequest): Promise<HttpResponse> {
    const { url, method, headers, body, timeout, evenIfStopped, tls, onPartial } = request;
    if (!this.#dispatchers.has(tls)) this.#dispatchers.set(tls, createDispatcher(this.env, tls));
    const dispatcher = await (this.#dispatchers.get(tls) as Promise<Dispatcher>);
    if (!evenIfStopped) this.signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      let size = 0;
      let head: Omit<HttpResponse, keyof BodyText> = { status: 0, headers: {} };
      const response = (isWhole: boolean): HttpResponse => {
        const { "content-encoding": coding = "", "content-type": type = "" } = head.headers;
        const bytes = Buffer.concat(chunks);
        return { bytes, ...head, ...bodyText(bytes, String(coding), String(type), isWhole) };
      };
      let controller: Dispatcher.DispatchController | undefined;
      let stopped: Error | undefined;
      const stop = (reason: Error) => {
        if (stopped) return;
        stopped = reason;
        release();
        if (chunks.length > 0) onPartial?.(response(false));
        reject(reason);
        controller?.abort(reason);
      };
      const timer = setTimeout(() => {
        if (controller) stop(tooLate(timeout));
        else stop(new ConnectionFailure(`No connection to ${publicUrl(url.href)} within ${timeout / 1000} s.`, false));
      }, timeout);
      const release = () => {
        clearTimeout(timer);
        const place = this.#stoppers.indexOf(stop);
        if (place >= 0) this.#stoppers.splice(place, 1);
      };
      if (!evenIfStopped) this.#stoppers.push(stop);
      dispatcher.dispatch(
        {
          origin: url.origin,
          path: url.pathname + url.search,
          method,
          headers: withUserAgent(headers),
          body,
          // Our own deadline covers the whole exchange; the library's would cut a slow model off at 300 s.
          headersTimeout: 0,
          bodyTimeout: 0,
        },
        {
          onRequestStart(started) {
            controller = started;
            if (stopped) started.abort(stopped);
          },
          onResponseStart(_controller, status, responseHeaders) {
            head = { status, headers: responseHeaders };
          },
          onResponseData(_controller, chunk) {
            size += chunk.length;
            if (size <= LIMITS.replyBytes) chunks.push(chunk);
            else stop(new Failure("cut-off", `The reply is over ${LIMITS.replyBytes / 2 ** 20} MB.`));
          },
          onResponseEnd: () => {
            release();
            resolve(this.#together().then(() => response(true)));
          },
          onResponseError(_controller, error) {
            const why = error.message || (error as NodeJS.ErrnoException).code;
            stop(new ConnectionFailure(`The connection to ${publicUrl(url.href)} failed: ${why}.`, !!controller));
          },
        },
      );
    });
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#dispatchers.values()].map(async (dispatcher) => (await dispatcher).destroy()));
  }
}
