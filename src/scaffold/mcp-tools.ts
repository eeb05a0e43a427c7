import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { z } from "zod";
import { type Json, parseJson, toJson } from "../data/json.js";
import { messageOf, shorten } from "../data/text.js";
import { placeOf } from "../files/place.js";
import type { Environment } from "../network/environment.js";
import { Services } from "../network/services.js";

const TIMEOUT_MS = 60_000;
const MOST_PAGES = 2000;
/** The client's own reader would refuse the whole list for one tool that breaks the specification. */
const PAGE = z.looseObject({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });
const place = placeOf("--from-mcp");

function headersOf(lines: readonly string[], services: Services): Record<string, string> {
  const entries = lines.map((line) => {
    const colon = line.indexOf(":");
    if (colon < 1) throw placeOf("--header").error("Write it as 'Name: value'.");
    return [line.slice(0, colon).trim(), line.slice(colon + 1).trim()];
  });
  return services.headers(Object.fromEntries(entries), placeOf("--header"));
}

function wordsOf(command: string): string[] {
  const list = parseJson(command);
  if (Array.isArray(list)) return list.map(String);
  if (!/["'`|&;<>]/.test(command)) return command.trim().split(/\s+/);
  throw place.error(`The command runs with no shell. Write a JSON list, such as '["node", "my server.js"]'.`);
}

function transportTo(source: string, headers: readonly string[], services: Services) {
  if (/^https?:\/\//i.test(source)) {
    // A redirect would take the headers to a host that the user never named.
    const requestInit = { headers: headersOf(headers, services), redirect: "error" as const };
    return new StreamableHTTPClientTransport(services.url(source, place), { requestInit });
  }
  if (headers.length > 0) throw placeOf("--header").error("Headers go with a URL, not with a command.");
  const [command = "", ...args] = wordsOf(source);
  return new StdioClientTransport({ command, args, env: { ...services.env } as Record<string, string> });
}

/** The tools of an MCP server, given as a URL or a command. It calls none of them. */
export async function listMcpTools(source: string, headers: readonly string[], env: Environment): Promise<Json[]> {
  const services = new Services({ env });
  const transport = transportTo(source, headers, services);
  const mode = transport instanceof StdioClientTransport ? "legacy" : "auto";
  const client = new Client({ name: "harmbound", version: "1" }, { versionNegotiation: { mode } });
  try {
    await client.connect(transport, { timeout: TIMEOUT_MS });
    const tools: unknown[] = [];
    let cursor: string | undefined;
    for (let page = 0; page === 0 || (cursor && page < MOST_PAGES); page++) {
      const listed = await client.request({ method: "tools/list", params: { cursor } }, PAGE, { timeout: TIMEOUT_MS });
      tools.push(...listed.tools);
      cursor = listed.nextCursor ?? undefined;
    }
    if (cursor) throw new Error(`The list has over ${MOST_PAGES} pages.`);
    return services.secrets.maskDeep(toJson(tools)) as Json[];
  } catch (error) {
    throw place.error(`The tools could not be listed: ${shorten(services.secrets.mask(messageOf(error)), 400)}`);
  } finally {
    await client.close();
  }
}
