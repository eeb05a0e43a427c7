import { hash, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage, Server, ServerResponse } from "node:http";

const MOST_BODY_BYTES = 2 ** 20;

export function respond(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json", "cache-control": "no-store" });
  response.end(JSON.stringify(body));
}

/** The body's text, or undefined if it is over 1 MB. The rest is read and dropped, so that the caller hears why. */
export async function readBody(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MOST_BODY_BYTES) chunks.push(chunk);
  }
  return size <= MOST_BODY_BYTES ? Buffer.concat(chunks).toString() : undefined;
}

/** Compares hashes, so that the time it takes tells nothing of the token. */
export function hasBearer({ authorization = "" }: IncomingHttpHeaders, token: string): boolean {
  return timingSafeEqual(hash("sha256", authorization, "buffer"), hash("sha256", `Bearer ${token}`, "buffer"));
}

export function closeServer(server: Server): Promise<void> {
  return new Promise((resolve) => server.close(() => resolve()).closeAllConnections());
}
