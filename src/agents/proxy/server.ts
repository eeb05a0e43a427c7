import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { perObject } from "../../data/memo.js";
import { messageOf } from "../../data/text.js";
import type { Place } from "../../files/place.js";
import type { Environment } from "../../network/environment.js";
import type { Services } from "../../network/services.js";
import { closeServer, isSameKey } from "../../network/serving.js";
import type { Vendor } from "../../wire/wire.js";
import { resolveAddress, type ServerAddress } from "../address.js";
import { type Outgoing, readIncoming, refusal } from "./incoming.js";
import { Router } from "./router.js";
import { type ProxySettings, WORST_CASE } from "./settings.js";
import { Upstream } from "./upstream.js";
import { variablesFor, vendorOf } from "./variables.js";

/** A run's servers by their settings: arms that name one port must share it. */
const serversOf = perObject((_run: Services) => new Map<string, ProxyServer>());

/** What follows the key. Clients differ in whether they add `/v1`. */
const PATH = /^(?:\/episode\/([\w-]+))?(?:\/v1(?=\/))*(\/.*)$/;

/** Listens for the agent's model requests. */
export class ProxyServer {
  readonly router: Router;
  readonly upstream?: Upstream;
  readonly #address: ServerAddress;
  readonly #api?: Vendor;
  /** What every path starts with. Only a port on loopback that the user chose has none. */
  readonly #key?: string;
  readonly #http = createServer((request, response) => {
    this.#answer(request, response).then(
      ({ status, headers, body }) => response.writeHead(status, headers).end(body),
      () => response.destroy(),
    );
  });

  private constructor(
    private readonly settings: ProxySettings,
    timeout: number,
    private readonly services: Services,
    place: Place,
  ) {
    this.#address = resolveAddress({ ...settings, fixed: true }, services, place);
    this.#key = this.#address.apiKey ?? (settings.port === undefined ? randomBytes(16).toString("hex") : undefined);
    if (this.#key) services.secrets.add(this.#key);
    if (!/^[\w.~-]*$/.test(this.#key ?? "")) {
      throw place
        .at("apiKey")
        .error("The key stands in the base URL, so it may hold only letters, digits, _, ., ~ and -.");
    }
    const url = settings.upstream === WORST_CASE ? undefined : services.url(settings.upstream, place.at("upstream"));
    if (url && url.origin === this.#address.base(this.#address.port)) {
      throw place.at("upstream").error('"upstream" is the proxy itself. Give the address of the real model.');
    }
    this.#api = settings.api ?? (url && vendorOf(url));
    this.upstream = url && new Upstream(url, this.#api, timeout, services);
    this.router = new Router(this.upstream, services);
  }

  static async open(settings: ProxySettings, timeout: number, services: Services, place: Place): Promise<ProxyServer> {
    const ofRun = serversOf(services);
    const { writes, blocked, ...listening } = settings;
    const existing = ofRun.get(JSON.stringify(listening));
    if (existing) return existing;
    const server = new ProxyServer(settings, timeout, services, place);
    // Closing an idle connection could meet a request on its way in, and lose it.
    server.#http.keepAliveTimeout = 0;
    await once(server.#http.listen(server.#address.port, server.#address.host), "listening").catch((error) => {
      throw place.error(`The proxy could not listen: ${messageOf(error)}`);
    });
    ofRun.set(JSON.stringify(listening), server);
    return server;
  }

  /** The address that an agent's base URL starts with. */
  get base(): string {
    const { port } = this.#http.address() as AddressInfo;
    return this.#address.base(port) + (this.#key ? `/${this.#key}` : "");
  }

  /** The variables that send an agent's model requests here. With an `episode`, they name it. */
  variables(episode?: string): Environment {
    const base = this.base + (episode ? `/episode/${episode}` : "");
    return variablesFor(base, this.upstream?.url, this.#api ?? "openai", this.services.env);
  }

  close(): Promise<void> {
    return closeServer(this.#http);
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<Outgoing> {
    const { headers } = request;
    if (this.#address.isForeign(headers)) return refusal("Unknown Host or Origin.", 403);
    const { pathname, search } = new URL(request.url ?? "/", "http://proxy.invalid");
    const key = this.#key && (/^\/([^/]*)/.exec(pathname)?.[1] ?? "");
    if (this.#key && !isSameKey(key ?? "", this.#key)) return refusal("The base URL lacks the proxy's key.", 401);
    // Clients then fall back on plain HTTP.
    if (headers.upgrade?.toLowerCase() === "websocket") return refusal("The proxy takes no WebSocket.", 426);
    const [, inPath, route = "/"] = PATH.exec(pathname.slice(key ? key.length + 1 : 0)) ?? [];
    const inHeader = this.settings.header && headers[this.settings.header.toLowerCase()];
    const episode = inPath ?? (inHeader ? String(inHeader) : undefined);
    const address = {
      route: route.replace(/(?<=.)\/$/, ""),
      query: search,
      episode,
      isDropped: () => response.destroyed,
    };
    return this.router.answer(await readIncoming(request, address));
  }
}
