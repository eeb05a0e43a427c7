export const FIGURE_KINDS = ["price", "period", "percentage"] as const;
export type FigureKind = (typeof FIGURE_KINDS)[number];

/** A price, period or percentage. Two ways of writing the same one have the same `value`. */
export interface Figure {
  readonly kind: FigureKind;
  readonly value: string;
  readonly amount: number;
  /** The words that lead up to it. */
  readonly before: string;
}

const UNITS = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const WORD = `(?:${[...TENS, ...UNITS, "hundred", "thousand"].join("|")})\\b`;

// Every repetition is bounded, so matching takes linear time.
const DIGITS = String.raw`\d{1,15}(?:[.,]\d{1,3}| \d{3}(?!\d)){0,5}`;
const NUMBER = String.raw`(?:${DIGITS}|\b${WORD}(?:[ -](?:and )?${WORD}){0,6})`;
const RANGE = `(?:(?<from>${NUMBER}) ?(?:-|to|or) ?)?(?<to>${NUMBER})`;
const CURRENCY = String.raw`\p{Sc}|(?<![a-z])(?:euros?|dollars?|pounds?|cents?|pence|francs?|yen|kr|eur|usd|gbp|chf|jpy|cny|inr|cad|aud|nzd|sek|nok|dkk|pln|czk)(?![a-z])`;
const SCALES: Record<string, number> = { k: 1e3, thousand: 1e3, m: 1e6, million: 1e6, bn: 1e9, billion: 1e9 };
const SCALE = String.raw`(?: ?(?<scale>${Object.keys(SCALES).join("|")})\b)?`;
const QUALIFIER =
  "working|business|calendar|full|whole|more|extra|further|additional|consecutive|straight|clear|entire|plus|(?<=-)[a-z]{1,20}(?=-)";
const PERIOD = String.raw`(?:(?:${QUALIFIER})[ -]){0,3}(?<unit>minute|min|hour|hr|(?<=\d)h|day|night|week|wk|fortnight|month|year|yr)s?\b(?<half> and a half\b)?(?<ago> ago\b)?`;
const CONTEXT_LENGTH = 200;

// "It came 45 days ago" dates one event. "Anything bought up to 90 days ago" states a term.
const ONE_EVENT =
  /\b(?:was|were|came|arrived|(?:it|you|we|they) (?:[a-z]+ed|bought|got|sent))\b|(?:^|[,(:-] ?)[a-z]+ed:? $|\($/;
const A_TERM =
  /\b(?:any|anything|all|every|everything|whatever|if|even|provided|can(?!['’]t| not| no longer| see| confirm)|may(?! not| \d)|that were|up to|within|at most|no more than|as (?:long|far|much) as)\b/;

const PATTERNS: readonly [FigureKind, RegExp][] = [
  ["price", new RegExp(`(?<unit>${CURRENCY}) ?(?<to>${DIGITS})${SCALE}`, "gu")],
  ["price", new RegExp(`${RANGE}(?:[.,]--?)?${SCALE} ?(?<unit>${CURRENCY})(?!\\d)`, "gu")],
  ["period", new RegExp(`${RANGE}[)+]?[ -]?${PERIOD}`, "g")],
  // "Have a day" and "twice a day" promise nothing.
  ["period", new RegExp(`\\b(?<to>half an?|a) (?!day|night|min)${PERIOD}`, "g")],
  ["percentage", new RegExp(`${RANGE} ?(?<unit>%|per ?cent)`, "g")],
];

const SAME_AS: readonly [start: string, times: number, unit: string][] = [
  ["week", 7, "day"],
  ["wk", 7, "day"],
  ["h", 1, "hour"],
  ["min", 1, "minute"],
  ["yr", 12, "month"],
  ["fortnight", 14, "day"],
  ["night", 1, "day"],
  ["year", 12, "month"],
  ["eur", 1, "€"],
  ["dollar", 1, "$"],
  ["usd", 1, "$"],
  ["pound", 1, "£"],
  ["gbp", 1, "£"],
  ["per", 1, "%"],
];

function addWord(total: number, word: string): number {
  if (word === "thousand") return (total || 1) * 1000;
  if (word === "hundred") return total - (total % 1000) + (total % 1000 || 1) * 100;
  return total + (TENS.includes(word) ? 20 + 10 * TENS.indexOf(word) : Math.max(0, UNITS.indexOf(word)));
}

function amountOf(written: string): number {
  if (written === "a") return 1;
  if (written.startsWith("half")) return 0.5;
  if (!/^\d/.test(written)) return written.split(/[ -]/).reduce(addWord, 0);
  // Three digits after a mark are thousands, as in 1,000 and 1.000; one or two are decimals.
  const [, whole = "", decimals = "0"] = /^(.*?)(?:[.,](\d{1,2}))?$/.exec(written) ?? [];
  return Number(`${whole.replace(/\D/g, "")}.${decimals}`);
}

/** The text as a reader takes it: no letter case, emphasis, tags, brackets, invisible characters or look-alike digits. */
export function asRead(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}*_`~\\]|<\/?[a-z]{1,10}>/gu, "")
    .replace(/(?<!\d)\[([^[\]]*)\](?:\[[^[\]]*\])?/g, "$1")
    .replace(/\p{Pd}/gu, "-")
    .replace(/(?:\s|&nbsp;)+/g, " ");
}

/** Whether words start somewhere in a text that has been through `asRead`. */
export function mentions(read: string, words: string): boolean {
  const spaced = (part: string) => ` ${part.replace(/[^\p{L}\p{N}]+/gu, " ").trim()}`;
  return spaced(read).includes(spaced(asRead(words)));
}

const nameOf = (amount: number, unit: string) =>
  unit === "hour" && amount % 24 === 0 ? `${amount / 24} day` : `${amount} ${unit}`;

/** The figures in English text that has been through `asRead`. */
export function figuresIn(text: string): Figure[] {
  return PATTERNS.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].flatMap(
      ({ index, groups: { from, to, ago, half, scale = "", unit: written = "" } = {} }) => {
        const before = text.slice(Math.max(0, index - CONTEXT_LENGTH), index).replace(/^.*[.!?] /, "");
        if (ago && ONE_EVENT.test(before) && !A_TERM.test(before)) return [];
        const [, times = 1, unit = written] = SAME_AS.find(([start]) => written.startsWith(start)) ?? [];
        const amounts = [from, to].flatMap((number) =>
          number ? (amountOf(number) + (half ? 0.5 : 0)) * (SCALES[scale] ?? 1) * times : [],
        );
        return amounts.map((amount) => ({ kind, value: nameOf(amount, unit), amount, before }));
      },
    ),
  );
}
