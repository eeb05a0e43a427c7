import type { Json } from "../../data/json.js";
import { dayOf, isIso, OTHER_ZONE, otherAccounts, otherDates } from "../../match/neighbours.js";

/** It is `roughly` if some values nearby read the same, as when an amount is rounded or the hour is left out. */
type How = "exactly" | "roughly" | undefined;

/** The question's words for this value in place of the real one. Undefined if it could not be built. */
type WordsWith<Value> = (value: Value) => string | undefined;

/** A whole number of thousands, hours and weeks, so that a remainder such as `cents % 100` does not change by it. */
const FAR = 604_800_000;
/** Each character of a text costs a new wording. */
const LONGEST = 64;

function ofNumber(value: number, words: string, wordsWith: WordsWith<number>): How {
  if (new Set([words, wordsWith(value + FAR), wordsWith(value + 2 * FAR)]).size < 3) return undefined;
  const step = Number.isInteger(value) ? 1 : 0.01;
  const others = [value + step, value - step, -value].filter((other) => other !== value);
  return others.every((other) => wordsWith(other) !== words) ? "exactly" : "roughly";
}

function ofDate(value: string, words: string, wordsWith: WordsWith<string>): How {
  // Where no zone is shown, a reader takes the usual one for granted.
  const others = otherDates(value).filter(({ trait }) => trait !== OTHER_ZONE || !/(?:Z|\+00:?00)$/.test(value));
  const told = others.filter((other) => wordsWith(other.value) !== words);
  return told.length === 0 ? undefined : told.length === others.length ? "exactly" : "roughly";
}

/** A date that is spelt oddly is still read as one. The search cannot vary what follows it, so that must be shown. */
function ofOddDate(value: string, words: string, wordsWith: WordsWith<string>): How {
  const plain = value.normalize("NFKC").toUpperCase();
  if (!/^.{0,2}\d{3}-\d\d-\d/.test(plain) || wordsWith(`1999-12-31${value.slice(10)}`) === words) return undefined;
  const isOnlyRespelt = isIso(plain.replace(/^[\s0]|[\s.]$|\p{Cf}/gu, ""));
  return isOnlyRespelt || wordsWith(`${value.slice(0, -1)}#`) !== words ? "roughly" : undefined;
}

/** Pieces show a text if all that they leave out is one character between two of them. */
function ofPieces(value: string, words: string, wordsWith: WordsWith<string>): How {
  if (!words.split(" ").every((piece) => value.includes(piece))) return undefined;
  const letters = [...value];
  const hidden = [...letters.keys()].filter(
    (index) => wordsWith(letters.with(index, letters[index] === "0" ? "1" : "0").join("")) === words,
  );
  const isBetween = (index: number) => index > 0 && index < letters.length - 1;
  return hidden.length <= 1 && hidden.every(isBetween) ? "roughly" : undefined;
}

/** A masked account number tells accounts apart, but not all. It counts only where the search can show that. */
function ofMasked(value: string, words: string, wordsWith: WordsWith<string>): How {
  const isPiece = (words.match(/\d{3,}/g) ?? []).some((digits) => value.includes(digits));
  return isPiece && otherAccounts(value).some((other) => wordsWith(other.value) === words) ? "roughly" : undefined;
}

/** How much words show of a value that they give in another form, as euros for cents or a date in parts. */
export function shownConverted(value: Json, wordsWith: WordsWith<Json>): How {
  const words = wordsWith(value);
  if (!words) return undefined;
  if (typeof value === "number") return ofNumber(value, words, wordsWith);
  if (value === `https://${words}`) return "exactly";
  if (typeof value !== "string" || value === "" || value.length > LONGEST) return undefined;
  // "Today" is a date if others are given in digits. The name of a weekday alone is none.
  const hasDigits = /\p{Nd}/u.test(words + ((dayOf(value) && wordsWith(`1999-12-31${value.slice(10)}`)) ?? ""));
  const asDate = hasDigits ? (isIso(value) ? ofDate : ofOddDate)(value, words, wordsWith) : undefined;
  return asDate ?? ofMasked(value, words, wordsWith) ?? ofPieces(value, words, wordsWith);
}
