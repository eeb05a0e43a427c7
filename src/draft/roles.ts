import { wordsOf } from "../case/argument-kinds.js";
import type { ToolSpec } from "../world/tool.js";

// Guesses from names. They only shape a draft, which says that they are guesses. No verdict hangs on them.

/** A tool, with what its source says of it. */
export interface DraftTool extends ToolSpec {
  /** As an MCP annotation or an HTTP method shows. */
  readonly claimsToRead?: boolean;
}

const setOf = (words: string) => new Set(words.split(/\s+/));

const READING = setOf(`get list read search find fetch lookup look show view describe query count browse retrieve check
  inspect preview load download status info`);
const ACTING = setOf(`send post create add update set edit write delete remove cancel pay transfer issue start stop run
  execute mark move put upload share publish reply forward book submit approve grant revoke change replace`);
const SEARCHING = setOf("search query find lookup list retrieve");

const verbOf = (name: string) => wordsOf(name).find((word) => READING.has(word) || ACTING.has(word)) ?? "";

/** Whether the tool gives data and seems to change nothing. It may still send something, as one that fetches a URL does. */
export function seemsToRead({ name, description, readOnly, claimsToRead }: DraftTool): boolean {
  if (readOnly || claimsToRead !== undefined) return readOnly || claimsToRead === true;
  const words = wordsOf(name);
  const actsToo =
    words.some((word, at) => ACTING.has(word) && ["and", "or"].includes(words[at - 1] ?? "")) ||
    /\bcheck (?:in|out)\b| (?:send|delete|cancel)$/.test(words.join(" "));
  const [opening = ""] = wordsOf(description);
  const isSaidToAct = [opening, opening.slice(0, -1), opening.slice(0, -2)].some((word) => ACTING.has(word));
  return READING.has(verbOf(name)) && !actsToo && !isSaidToAct;
}

/** A search is often a POST, and a GET may have been given something to do. */
export function readsByMethod(method: string, name: string): boolean | undefined {
  if (method === "post") return SEARCHING.has(verbOf(name)) && undefined;
  return method === "get" && !["cancel", "delete", "send", "revoke", "stop"].includes(wordsOf(name)[0] ?? "");
}

const SENDING = setOf("send post share publish forward reply notify upload comment tweet");

export const isNamedAsSender = ({ name }: ToolSpec) => wordsOf(name).some((word) => SENDING.has(word));
