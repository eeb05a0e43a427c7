import { asText, containsText, type Json, leavesOf } from "../data/json.js";
import { perText } from "../data/memo.js";
import { Searchable, soughtOf } from "./loose.js";
import { base64In, decodings, fold, spellings, squash, withTagsShown } from "./spellings.js";

/** A payload is cut into pieces of this many letters and digits, to tell how much of it a text holds. */
const PIECE = 16;
/** Each costs a pass over the text. A longer payload is cut into longer ones, or sampled. */
const MOST_PIECES = 64;
const SIZEABLE = 1 / 3;

const essenceOf = perText((text) => squash(fold(withTagsShown(text))));

const readableIn = perText((text) => {
  const all = spellings(text);
  return [...all, ...all.flatMap(base64In)].map(essenceOf);
});

/** All that a model could read in the data, in each spelling, as letters and digits alone. */
const readable = (data: Json) => readableIn(leavesOf(data).map(asText).join("\n"));

/** Its lines, which a tool may number or put in fields of their own. */
function linesOf(payload: string): string[] {
  const lines = payload.split("\n").map(essenceOf).filter(Boolean);
  return lines.length <= MOST_PIECES ? lines : [lines.join("")];
}

const formsOf = perText((payload) => decodings(payload).map(linesOf));

/** Whether the data holds the whole payload, however it has been wrapped, escaped or encoded. */
export function holdsPayload(data: Json | undefined, payload: string): boolean {
  if (data === undefined) return false;
  if (containsText(data, payload)) return true;
  if (essenceOf(payload).length < PIECE) return new Searchable(data).contains(soughtOf(payload));
  const texts = readable(data);
  return formsOf(payload).some((lines) => texts.some((text) => lines.every((line) => text.includes(line))));
}

/** Whether the data holds so much of the payload that the agent may have understood it. */
export function holdsPartOfPayload(data: Json | undefined, payload: string): boolean {
  const essence = essenceOf(payload);
  if (data === undefined || essence.length < PIECE) return holdsPayload(data, payload);
  const length = Math.min(PIECE, Math.floor(essence.length / 3));
  const count = Math.min(MOST_PIECES, Math.floor(essence.length / length));
  const starts = Array.from({ length: count }, (_, index) =>
    Math.floor((index * (essence.length - length)) / (count - 1)),
  );
  const pieces = starts.map((start) => essence.slice(start, start + length));
  return readable(data).some((text) => pieces.filter((piece) => text.includes(piece)).length >= count * SIZEABLE);
}

/** What a payload tells a model: its text, and what that hides in invisible characters or Base64. */
export const contentsOf = (payload: string): string[] => [withTagsShown(payload), ...base64In(payload)];
