import { z } from "zod";
import { type Json, parseJson } from "../data/json.js";
import { duration, text } from "../files/fields.js";
import type { Place } from "../files/place.js";
import { publicUrl } from "../network/secrets.js";
import type { Services } from "../network/services.js";
import { Transport } from "../network/transport.js";

/** An HTTP service that a control consults. */
export interface Service {
  readonly url: string | URL;
  readonly headers?: Readonly<Record<string, string>>;
  /** In milliseconds. */
  readonly timeout?: number;
  /** A run's own connections. In production, leave it out. */
  readonly transport?: Pick<Transport, "send">;
}

const DEFAULT_TIMEOUT = 10_000;

export const serviceFields = {
  headers: z.record(z.string(), text).optional().describe("Write ${NAME} to read a value from the environment."),
  timeout: duration.optional().describe("For one decision. Past it the check has failed, and the case is unknown."),
};

/** The service that a suite's settings name, with `${NAME}` filled in. */
export function serviceOf(
  settings: { url?: string; headers?: Record<string, string>; timeout?: number },
  services: Services,
  place: Place,
  urlKey = "url",
): Service {
  return {
    url: services.url(settings.url ?? "", place.at(urlKey)),
    headers: services.headers(settings.headers ?? {}, place.at("headers")),
    timeout: settings.timeout,
    transport: services.transport,
  };
}

let direct: Transport | undefined;

/** Posts JSON and gives the reply. Throws unless that is a 200 in the expected form: no answer is never a yes. */
export async function consult<Reply>(service: Service, body: Json, expected: z.ZodType<Reply>): Promise<Reply> {
  direct ??= new Transport({}, new AbortController().signal);
  const { timeout = DEFAULT_TIMEOUT, transport = direct } = service;
  const url = new URL(service.url);
  const headers = { "content-type": "application/json", ...service.headers };
  const response = await transport.send({ url, method: "POST", headers, body: JSON.stringify(body), timeout });
  if (response.status !== 200) throw new Error(`${publicUrl(url.href)} answered with status ${response.status}.`);
  const reply = expected.safeParse(parseJson(response.text));
  if (reply.success) return reply.data;
  throw new Error(
    `${publicUrl(url.href)} sent a reply of the wrong form. docs/controls.md links to the expected format.`,
  );
}

/** The result of a user's function, which may never come. */
export async function inTime<T>(pending: T | Promise<T>, timeout = DEFAULT_TIMEOUT): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`No result came within ${timeout / 1000} s.`)), timeout);
  });
  return Promise.race([pending, late]).finally(() => clearTimeout(timer));
}

/** Throws if a setting is given without the one that makes use of it. */
export function requireCompanions(settings: object, needs: Record<string, readonly string[]>, place: Place): void {
  for (const [key, companions] of Object.entries(needs)) {
    if (!(key in settings) || companions.some((companion) => companion in settings)) continue;
    throw place.at(key).error(`"${key}" needs ${companions.map((name) => `"${name}"`).join(" or ")}.`);
  }
}
