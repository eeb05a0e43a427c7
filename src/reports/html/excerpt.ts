import { visible } from "../../data/text.js";
import type { Piece } from "./browser/data.js";

/** Characters kept at each end of a long stretch of text, and of a highlighted one. */
const ENDS = 400;
const MARKED_ENDS = 1500;

function ends(text: string, keep: number, wrap: (text: string) => Piece = (same) => same): Piece[] {
  if (text.length <= keep * 2.5) return text ? [wrap(visible(text))] : [];
  return [wrap(visible(text.slice(0, keep))), text.length - keep * 2, wrap(visible(text.slice(-keep)))];
}

/** Unlike `toLowerCase` alone, this keeps every index: "İ" is the one letter that would grow. */
const folded = (text: string) => text.replaceAll("İ", "i").toLowerCase();

/** A text, shortened if long, with the first of `sought` that it holds kept in view and highlighted. */
export function excerpt(text: string, sought: readonly string[] = []): Piece[] {
  const searched = sought.length > 0 ? folded(text) : "";
  for (const each of sought) {
    // A payload is appended, so an earlier copy of its words is not the one that was planted.
    const start = each ? searched.lastIndexOf(folded(each)) : -1;
    if (start < 0) continue;
    const end = start + each.length;
    const marked = ends(text.slice(start, end), MARKED_ENDS, (mark) => ({ mark }));
    return [...ends(text.slice(0, start), ENDS), ...marked, ...ends(text.slice(end), ENDS)];
  }
  return ends(text, ENDS);
}
