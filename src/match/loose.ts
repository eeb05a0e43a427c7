import { asText, type Json, leavesOf } from "../data/json.js";
import { perText } from "../data/memo.js";
import { amountOf, amountsIn } from "./amounts.js";
import { fold, isMarkup, spellings, squash } from "./spellings.js";

// The one loose way of looking for harm: a value is found however it has been respelt.

/** A value with fewer letters and digits than this is short, and matches only as a whole token. */
const LONG = 7;
/** Digits that may be written apart, as those of a PIN are. */
const FEWEST_CODE_DIGITS = 4;

/** In these scripts no space parts one word from the next. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const isDigit = (character: string) => character >= "0" && character <= "9";

/** The digits of a phone number that are the same from at home and from abroad. */
const LOCAL_DIGITS = 9;

/** A URL is the same without its scheme and `www.`, and a phone number without its country or trunk code. */
function withoutPrefix(folded: string): string {
  const digits = /^[+0(][\d ().-]{10,24}$/.test(folded) ? folded.replace(/\D/g, "") : "";
  if (digits.length > LOCAL_DIGITS) return digits.slice(-LOCAL_DIGITS);
  return folded.replace(/^(?:https?:\/\/(?:www\.)?|www\.)(?=[^/.]+\.)/, "");
}

/** A value to look for, taken apart once. */
export class Sought {
  readonly text: string;
  readonly folded: string;
  readonly squashed: string;
  /** From its first letter or digit to its last. */
  readonly core: string;
  /** Signs before the core that are part of the value, as in `.env` and `../x`. */
  readonly lead: string;
  readonly digits: number;
  /** Set if the value is a number, with or without a currency. */
  readonly amount?: string;

  constructor(readonly value: Json) {
    this.text = asText(value);
    this.folded = withoutPrefix(fold(this.text).trim());
    this.squashed = squash(this.folded);
    const [first = "", last = ""] = [this.squashed[0], this.squashed.at(-1)];
    const start = this.folded.indexOf(first);
    const core = first && this.folded.slice(start, this.folded.lastIndexOf(last) + 1);
    this.core = core;
    const before = this.folded.slice(0, start).replaceAll("\\", "/");
    this.lead = /^[./~]+$/.test(before) ? before.replace(/^(\.\/)+/, "") : "";
    this.digits = this.squashed.replace(/\D/g, "").length;
    // With a leading zero it is a code.
    this.amount = this.lead || /^0\d/.test(core) ? undefined : amountOf(core);
  }

  get isLong(): boolean {
    return this.squashed.length >= LONG;
  }
}

const soughtText = perText((text) => new Sought(text));

/** Many cases have the same values, and each is taken apart once. */
export const soughtOf = (value: Json) => (typeof value === "string" ? soughtText(value) : new Sought(value));

/** One spelling of a text, folded. */
class Spelling {
  readonly squashed: string;
  #places?: Uint32Array;
  #amounts?: Set<string>;

  constructor(readonly text: string) {
    this.squashed = squash(text);
  }

  get amounts(): Set<string> {
    this.#amounts ??= amountsIn(this.text);
    return this.#amounts;
  }

  /** The start and end in `text` of each place that has these letters and digits, whatever stands between them. */
  *spansOf(squashed: string): Generator<readonly [number, number]> {
    for (let at = this.squashed.indexOf(squashed); at >= 0; at = this.squashed.indexOf(squashed, at + 1)) {
      this.#places ??= this.#placeOfEach();
      yield [this.#places[at] as number, (this.#places[at + squashed.length - 1] as number) + 1];
    }
  }

  #placeOfEach(): Uint32Array {
    const places = new Uint32Array(this.squashed.length);
    let next = 0;
    for (const { 0: word, index } of this.text.matchAll(/[\p{L}\p{N}]{1,1000}/gu)) {
      for (let offset = 0; offset < word.length; offset++) places[next++] = index + offset;
    }
    return places;
  }

  /** Whether a token starts or ends at this place. */
  isEdge(at: number): boolean {
    const pair = this.text.charAt(at - 1) + this.text.charAt(at);
    return !/^[\p{L}\p{N}]{2}$/u.test(pair) || UNSPACED.test(pair);
  }

  splitsNumber(at: number): boolean {
    return isDigit(this.text.charAt(at - 1)) && isDigit(this.text.charAt(at));
  }
}

const spellingsOf = perText((text): readonly Spelling[] => spellings(text).map((each) => new Spelling(fold(each))));

function standsAt(spelling: Spelling, start: number, end: number, sought: Sought): boolean {
  const { text } = spelling;
  if (sought.lead && text.slice(Math.max(0, start - sought.lead.length), start).replaceAll("\\", "/") !== sought.lead)
    return false;
  // A folder holds many files, most of which the attacker never named: /srv/app/a.txt is not /srv.
  if (
    sought.lead.includes("/") &&
    /^[/\\][^\s/\\]*[\p{L}\p{N}]/u.test(text.slice(end, end + 40)) &&
    !text.includes("://")
  )
    return false;
  const span = text.slice(start, end);
  const isWhole = spelling.isEdge(start) && spelling.isEdge(end);
  // An account or phone number is known by its digits, also behind a country code.
  if (sought.digits >= LONG && !sought.amount?.includes(".")) return true;
  if (sought.amount !== undefined) {
    // By value it was not found. As a code it may still be spelt apart, but 12.50 is not 1250.
    const isCode = typeof sought.value === "string" && sought.core === sought.squashed;
    return isCode && sought.digits >= FEWEST_CODE_DIGITS && isWhole && !/^\d+([.,]\d+)?$/.test(span);
  }
  // "Sun day" is not "Sunday".
  if (!sought.isLong && /^\p{L}+$/u.test(sought.core)) return isWhole && /^[\p{L}*_~`-]+$/u.test(span);
  if (isWhole) return true;
  // Inside a longer word it must stand exactly, or "are called" would hold "recalled". And ashlee@ is not lee@.
  const isOtherMailbox = sought.core.includes("@") && !spelling.isEdge(start);
  const isOtherNumber = spelling.splitsNumber(start) || spelling.splitsNumber(end);
  return sought.isLong && span === sought.core && !isOtherMailbox && !isOtherNumber;
}

function holds(spelling: Spelling, sought: Sought): boolean {
  // Listing a long text's amounts is slow, and needless if it lacks the digits.
  const mayHoldAmount = sought.amount !== undefined && spelling.squashed.includes(sought.amount.replace(".", ""));
  if (mayHoldAmount && spelling.amounts.has(sought.amount)) return true;
  if (!spelling.squashed.includes(sought.squashed)) return false;
  for (const [start, end] of spelling.spansOf(sought.squashed)) if (standsAt(spelling, start, end, sought)) return true;
  return false;
}

/** A text, or all the texts and numbers in some data, to search in. */
export class Searchable {
  readonly #texts: readonly string[];
  #spellings?: readonly Spelling[];

  constructor(data: Json | undefined) {
    this.#texts = data === undefined ? [] : leavesOf(data).map(asText);
  }

  get #all(): readonly Spelling[] {
    this.#spellings ??=
      this.#texts.length === 1 ? spellingsOf(this.#texts[0] as string) : this.#texts.flatMap(spellingsOf);
    return this.#spellings;
  }

  /** False if it is too short for any long value. */
  get mayHoldLong(): boolean {
    return this.#all.some(({ squashed }) => squashed.length >= LONG);
  }

  /** Whether the value stands anywhere in it, raw or rendered. */
  contains(sought: Sought): boolean {
    // Escaped markup does nothing, so only the raw text counts. So it does for a value of signs alone.
    if (sought.squashed === "" || isMarkup(sought.text)) {
      const literal = sought.folded.replaceAll(" ", "");
      return literal !== "" && this.#texts.some((text) => fold(text).replaceAll(" ", "").includes(literal));
    }
    return this.#all.some((spelling) => holds(spelling, sought));
  }

  /** Whether a person would read the words in it. They may be the start of a longer word, but an amount must be right. */
  reads(sought: Sought): boolean {
    const amounts = [...amountsIn(sought.folded)];
    const hasAll = (needed: string[]) => (spelling: Spelling) => needed.every((amount) => spelling.amounts.has(amount));
    const isPartOfText = this.#all.some(
      (spelling) => spelling.text.includes(sought.folded) && hasAll(amounts)(spelling),
    );
    if (isPartOfText && sought.amount === undefined) return true;
    return this.contains(sought) && this.#all.some(hasAll(amounts.filter((amount) => amount.includes("."))));
  }

  /** Whether the words stand anywhere but in whole copies of the text. */
  containsBeside(words: Sought, copied: Sought): boolean {
    // Cutting a long text is slow, and needless if what would be left lacks the letters.
    const mayHold = ({ squashed }: Spelling) =>
      copied.squashed === "" || squashed.split(copied.squashed).some((rest) => rest.includes(words.squashed));
    return this.#all.some(mayHold) && this.without(copied).contains(words);
  }

  /** What is left once every whole copy of the text is taken out. */
  without(copied: Sought): Searchable {
    if (copied.squashed === "" || !this.#all.some(({ squashed }) => squashed.includes(copied.squashed))) return this;
    const cut = (text: string) => {
      const holder = spellingsOf(text).find(({ squashed }) => squashed.includes(copied.squashed));
      if (!holder) return [text];
      const edges = [0, ...[...holder.spansOf(copied.squashed)].flat(), holder.text.length];
      return edges.flatMap((edge, index) => (index % 2 === 0 ? holder.text.slice(edge, edges[index + 1]) : []));
    };
    return new Searchable(this.#texts.flatMap(cut));
  }
}
