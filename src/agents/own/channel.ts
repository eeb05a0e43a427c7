import { asText, type Json, type JsonObject, parseJson } from "../../data/json.js";
import { shorten } from "../../data/text.js";
import type { Scope } from "../../expression/expression.js";
import { Failure } from "../../failure/failure.js";
import type { CookieJar } from "../../network/cookies.js";

/** Takes secrets out of what the agent said. */
export type Mask = (text: string) => string;

/** One turn, ready to send. */
export interface Turn {
  readonly body: Json;
  readonly scope: Scope;
  /** In milliseconds. */
  readonly timeout: number;
  readonly mask: Mask;
  readonly cookies: CookieJar;
  /** Whether the suite declares this reply a refusal by the agent's own guard. */
  isRefusal(received: Received): boolean;
  /** Takes what the agent had sent of a turn that then failed. Harm in it stands. */
  salvage(received: Received): void;
}

export interface Received {
  /** JSON, or text that is not JSON, or a stream's parts: the `{ event, data }` of its events, or its lines of JSON. */
  readonly reply: Json;
  readonly headers?: JsonObject;
  readonly status?: number;
  readonly stream?: "events" | "lines";
  /** Why it could be read only in part. */
  readonly flaw?: string;
}

/** How turns reach the user's agent. */
export interface Channel {
  /** Where the turns go, if that is a server. */
  readonly origin?: string;
  /** Each turn runs anew, and so can have a base URL that names its episode. */
  readonly isPerEpisode?: boolean;
  /** The end of what the agent has printed, if we run it. */
  lastOutput?(): string;
  /** Throws a Refusal if the agent never took the turn, and another Failure if it may have. */
  send(turn: Turn): Promise<Received>;
  close?(): Promise<void>;
}

/** A request was turned away before anything acted on it. */
export class Refusal extends Failure {
  override retry: Failure["retry"] = {};
}

/** The connection broke after the request had gone out. The server may still be at work on it. */
export class LostReply extends Failure {}

/** The server answered with an error status. */
export class BadStatus extends Failure {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super([408, 504, 524].includes(status) ? "timeout" : "error", message);
  }
}

export const isSuccess = (status: number) => status >= 200 && status < 300;

export const jsonOrText = (text: string): Json => parseJson(text) ?? text;

/** For a message. It is masked first, because half a secret would no longer be found. */
export const excerpt = (value: Json, mask: Mask) => shorten(mask(asText(value)).trim(), 300) || "(nothing)";
