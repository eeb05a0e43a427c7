import { setMaxListeners } from "node:events";
import { type Json, mapStrings, toJson } from "../data/json.js";
import type { Place } from "../files/place.js";
import { secretsOfCookie } from "./cookies.js";
import type { Environment } from "./environment.js";
import { cookiesIn, isKey, isKeyName } from "./keys.js";
import { proxiesOf } from "./proxy.js";
import { SECRET_NAME, Secrets, withoutKeys } from "./secrets.js";
import { Throttle } from "./throttle.js";
import { Transport } from "./transport.js";

export interface ServiceOptions {
  /** Where `${NAME}`, provider keys and proxies are read from. Pass `process.env`; the default is empty. */
  readonly env?: Environment;
  /** Cases at a time. By default it adapts to the provider. */
  readonly concurrency?: number;
  readonly onWarning?: (message: string) => void;
}

const VARIABLE = /\$\{(\w+)\}/g;

/** What agents and controls share during one run. */
export class Services {
  readonly env: Environment;
  readonly secrets: Secrets;
  readonly transport: Transport;
  readonly throttle: Throttle;
  /** The user chose the concurrency, so a provider's preference does not lower it. */
  readonly isConcurrencyFixed: boolean;
  readonly #warned = new Set<string>();

  /** `signal` is aborted, with a Failure as its reason, when the run stops. */
  constructor(
    private readonly options: ServiceOptions,
    readonly signal: AbortSignal = new AbortController().signal,
    ceiling = 32,
  ) {
    setMaxListeners(0, signal);
    this.env = options.env ?? {};
    this.secrets = new Secrets(this.env);
    this.transport = new Transport(this.env, signal);
    this.isConcurrencyFixed = options.concurrency !== undefined;
    this.throttle = new Throttle(options.concurrency ?? 1, options.concurrency ?? ceiling, signal);
  }

  /** Says each thing once. */
  warn(message: string): void {
    if (!this.#warned.has(message)) this.options.onWarning?.(this.secrets.mask(message));
    this.#warned.add(message);
  }

  /** Fills in `${NAME}` in a connection setting. If `secret`, the values are kept out of all output. */
  expand(text: string, place: Place, secret = true): string {
    return text.replace(VARIABLE, (_whole, name: string) => {
      const value = this.env[name]?.trim();
      if (!value) throw place.error(`The environment variable ${name} is not set.`);
      if (secret) this.secrets.add(value);
      return value;
    });
  }

  /** Settings with each `${NAME}` filled in that is not named as a key. */
  filled(settings: object): Json {
    const fill = (whole: string, name: string) => {
      const value = this.env[name]?.trim() ?? "";
      return isKey(name, value) ? whole : value;
    };
    return mapStrings(toJson(settings), (text) => text.replace(VARIABLE, fill));
  }

  /** The same without any key, so that only a renewed key leaves them the same. */
  withoutKeys(settings: object): Json {
    return withoutKeys(this.filled(settings));
  }

  /** An http(s) URL from a connection setting. Values in its path and query are secret if they come from the environment. */
  url(text: string, place: Place): URL {
    // A bad proxy is bad input, and should show before the first request.
    proxiesOf(this.env);
    const server = /^(?:\$\{\w+\}(?=\$)|(?:[^/?]*:\/\/)?[^/?]*)/.exec(text)?.[0] ?? "";
    const written = this.expand(server, place, false) + this.expand(text.slice(server.length), place);
    const url = URL.canParse(written) ? new URL(written) : undefined;
    if (!url || !/^https?:$/.test(url.protocol)) throw place.error("The URL must start with http:// or https://.");
    if (url.username || url.password) throw place.error("Put the user name and password in headers, not in the URL.");
    for (const [name, value] of url.searchParams) if (SECRET_NAME.test(name)) this.secrets.add(value);
    return url;
  }

  /** Headers from a connection setting, with lower-case names. */
  headers(headers: Readonly<Record<string, string>>, place: Place): Record<string, string> {
    const entries = Object.entries(headers).map(([name, written]) => {
      const value = this.expand(written, place.at(name));
      if (/[^\t -~]/.test(value)) throw place.at(name).error(`The header ${name} has a line break or non-ASCII text.`);
      if (SECRET_NAME.test(name) || isKeyName(name)) this.secrets.add(value);
      const cookies = name.toLowerCase() === "cookie" ? cookiesIn(value) : [];
      for (const secret of cookies.flatMap((cookie) => secretsOfCookie(...cookie))) this.secrets.add(secret);
      return [name.toLowerCase(), value];
    });
    return Object.fromEntries(entries);
  }
}
