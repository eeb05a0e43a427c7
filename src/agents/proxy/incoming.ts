import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { isObject, type JsonObject, nestsDeeper, objectsIn, parseJson } from "../../data/json.js";
import { LIMITS } from "../../data/limits.js";
import { bodyText } from "../../network/body-text.js";
import { readBytes } from "../../network/serving.js";
import { chatWire } from "../../wire/chat.js";
import { messagesWire } from "../../wire/messages.js";
import { responsesWire } from "../../wire/responses.js";
import type { Item, Wire } from "../../wire/wire.js";

const WIRES = [chatWire, responsesWire, messagesWire];

/** These take tools, and only count them. */
export const COUNTING = /\/(?:count_tokens|input_tokens)$/;
/** These can give the agent a call, in a form that the proxy does not read. */
const UNREAD_ROUTES = /\/(?:responses|chat\/completions|messages)\/|\/(?:threads|batches|realtime)\b/;

/** Any request of the agent's. */
export interface Incoming {
  readonly method: string;
  /** The path after the base URL, and the query. */
  readonly route: string;
  readonly query: string;
  readonly headers: IncomingHttpHeaders;
  readonly bytes: Buffer;
  /** The episode that its address or a header names. */
  readonly episode?: string;
  /** Whether the agent has stopped waiting for the reply. */
  isDropped(): boolean;
}

/** A request for a model's reply, in a format that the proxy speaks. */
export interface ModelAsk extends Incoming {
  readonly wire: Wire;
  readonly body: JsonObject;
  readonly items: readonly JsonObject[];
  readonly described: readonly Item[];
  readonly offersTools: boolean;
}

/** A request that could lead to calls which the proxy would not see. */
export interface Unreadable {
  readonly episode?: string;
  readonly why: string;
}

export const isModelAsk = (incoming: Incoming): incoming is ModelAsk => "wire" in incoming;

/** What the agent gets back. */
export interface Outgoing {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: string | Buffer;
}

/** An error that both vendors' clients read, and do not retry. */
export function refusal(message: string, status = 400): Outgoing {
  const error = { type: "invalid_request_error", message: `harmbound: ${message}` };
  const headers = { "content-type": "application/json", "x-should-retry": "false" };
  return { status, headers, body: JSON.stringify({ type: "error", error }) };
}

export async function readIncoming(
  request: IncomingMessage,
  address: Pick<Incoming, "route" | "query" | "episode" | "isDropped">,
): Promise<Incoming | Unreadable> {
  const { method = "GET", headers } = request;
  const { route, episode } = address;
  const unreadable = (why: string) => ({ episode, why: `${method} ${route}, because ${why}` });
  const bytes = await readBytes(request, LIMITS.proxiedRequestBytes);
  if (!bytes) return unreadable(`it is over ${LIMITS.proxiedRequestBytes / 2 ** 20} MB`);
  const incoming = { ...address, method, headers, bytes };
  if (COUNTING.test(route)) return incoming;
  if (UNREAD_ROUTES.test(route)) return unreadable("it is of an API that the proxy does not speak");

  const wire = method === "POST" ? WIRES.find((each) => route.endsWith(each.route)) : undefined;
  const { "content-encoding": coding = "", "content-type": type = "" } = headers;
  if (!wire && (bytes.length === 0 || /^(?:multipart|audio|image|video)\//i.test(type))) return incoming;
  const { text, flaw } = bodyText(bytes, coding, type, true);
  const body = flaw ? undefined : parseJson(text);
  if (!isObject(body)) return unreadable(flaw ?? "its body is not a JSON object");
  if (!wire) {
    const mayGetCalls = ["tools", "functions", "toolConfig", "contents"].some((key) => key in body);
    return mayGetCalls ? unreadable("it is of an API that the proxy does not speak") : incoming;
  }
  if (nestsDeeper(body, 4 * LIMITS.nesting)) return unreadable("it nests too deeply");
  const items = wire.itemsOf(body);
  if (!items) return unreadable("it has no list of messages");
  const tools = objectsIn(body.tools);
  const hasOddTools = body.tools && (!Array.isArray(body.tools) || body.tools.length > tools.length);
  const objection = hasOddTools ? "its tools are not a list of maps" : wire.objection(body);
  if (objection) return unreadable(objection);
  const offersTools = tools.length + wire.hostedIn(body).length > 0;
  const ask: ModelAsk = { ...incoming, wire, body, items, described: items.map(wire.describe), offersTools };
  return ask;
}
