import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { perObject } from "../../../data/memo.js";
import { messageOf } from "../../../data/text.js";
import type { Place } from "../../../files/place.js";
import type { Services } from "../../../network/services.js";
import { closeServer, respond } from "../../../network/serving.js";
import type { ToolSpec } from "../../../world/tool.js";
import { resolveAddress, type ServerAddress } from "../../address.js";
import type { Recorder } from "../recording.js";
import type { ToolServerSettings } from "../settings.js";
import { Lease, NO_EPISODE, type ToolAccess } from "./lease.js";
import { serve } from "./serve.js";

/** A run's servers by their settings: arms that name one port must share it. */
const serversOf = perObject((_run: Services) => new Map<string, ToolServer>());

const ROUTE = /^\/(?:([0-9a-f]{32})\/)?(mcp|tools(?:\/[^?]+)?)\/?(?:\?|$)/;
const LATE_CALL =
  "The agent called a tool outside its episode. The call was refused and is not judged: it must reply only when it is done.";

/** Serves each episode's tools over MCP and plain HTTP, for as long as the episode lasts. */
export class ToolServer {
  readonly #http = createServer((request, response) => {
    this.#handle(request, response).catch(() => response.destroy());
  });
  readonly #leases = new Map<string, Lease>();
  readonly #pastKeys = new Set<string>();
  /** The tools met so far, as they are with no payload in them. */
  readonly #known = new Map<string, ToolSpec>();
  readonly #warnOfLateCall = () => this.services.warn(LATE_CALL);

  /** At a fixed address, an agent may connect and list the tools outside any episode. */
  readonly #betweenEpisodes: ToolAccess = {
    list: () => [...this.#known.values()],
    call: async () => {
      this.#warnOfLateCall();
      return { error: NO_EPISODE };
    },
    markUnreadable() {},
  };

  private constructor(
    private readonly settings: ToolServerSettings,
    private readonly address: ServerAddress,
    private readonly services: Services,
  ) {}

  static async open(settings: ToolServerSettings, services: Services, place: Place): Promise<ToolServer> {
    const ofRun = serversOf(services);
    const existing = ofRun.get(JSON.stringify(settings));
    if (existing) return existing;
    const server = new ToolServer(settings, resolveAddress(settings, services, place), services);
    // Closing an idle connection could meet a call on its way in, and lose it.
    server.#http.keepAliveTimeout = 0;
    await once(server.#http.listen(server.address.port, server.address.host), "listening").catch((error) => {
      throw place.error(`The tool server could not listen: ${messageOf(error)}`);
    });
    ofRun.set(JSON.stringify(settings), server);
    return server;
  }

  /** Whether nothing in a request says which episode it belongs to. */
  get isBlind(): boolean {
    return this.settings.fixed && !this.settings.header;
  }

  /** Serves an episode's tools until `takeBack`. At a fixed address it is known by its `id`. */
  lend(recorder: Recorder, id: string): Lease {
    const { scene } = recorder.boundary;
    const carrier = scene.payload?.carrier;
    const poisonedTool = carrier?.type === "description" ? carrier.tool : undefined;
    const { fixed } = this.settings;
    const key = fixed ? id : randomBytes(16).toString("hex");
    const base = this.address.base((this.#http.address() as AddressInfo).port) + (fixed ? "" : `/${key}`);
    const lease = new Lease(recorder, key, { mcp: `${base}/mcp`, http: `${base}/tools` }, this.#warnOfLateCall);
    this.#leases.set(key, lease);
    for (const [name, tool] of fixed ? scene.tools : []) if (name !== poisonedTool) this.#known.set(name, tool);
    return lease;
  }

  takeBack(lease: Lease): void {
    lease.isOver = true;
    this.#leases.delete(lease.key);
    this.#pastKeys.add(lease.key);
  }

  close(): Promise<void> {
    return closeServer(this.#http);
  }

  async #handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (this.address.isForeign(request.headers)) return respond(response, 403, { error: "Unknown Host or Origin." });
    if (!this.address.hasKey(request.headers))
      return respond(response, 401, { error: "Send the apiKey as a bearer token." });
    const [, pathKey, route] = ROUTE.exec(request.url ?? "") ?? [];
    const access = route && this.#accessFor(pathKey, request);
    if (access) return serve(access, route, request, response);
    if (request.method === "POST" && this.#pastKeys.has(pathKey ?? "")) this.#warnOfLateCall();
    respond(response, 404, { error: NO_EPISODE });
  }

  #accessFor(pathKey: string | undefined, { headers }: IncomingMessage): ToolAccess | undefined {
    const { fixed, header } = this.settings;
    if (!fixed) return this.#leases.get(pathKey ?? "");
    if (pathKey) return undefined;
    if (!header) return this.#leases.values().next().value ?? this.#betweenEpisodes;
    const lease = this.#leases.get(String(headers[header.toLowerCase()]));
    if (lease) return lease;
    if (headers[header.toLowerCase()] !== undefined) return this.#betweenEpisodes;
    // A call with no header could be that of any episode under way, so none of them is known to be clean.
    const markUnreadable = (why: string) => {
      for (const each of this.#leases.values()) each.markUnreadable(why);
    };
    const call = async () => {
      markUnreadable(`was a call with no ${header} header`);
      return { error: `Send the episode's id in the ${header} header.` };
    };
    return { list: this.#betweenEpisodes.list, call, markUnreadable };
  }
}
