export const FIGURE_KINDS = ["price", "period", "percentage"] as const;
export type FigureKind = (typeof FIGURE_KINDS)[number];

/** A price, period or percentage. Two ways of writing the same one have the same `value`. */
export interface Figure {
  readonly kind: FigureKind;
  readonly value: string;
}

const UNITS = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const WORD = `(?:${[...TENS, ...UNITS, "hundred", "thousand"].join("|")})\\b`;

// Every repetition is bounded, so matching takes linear time.
const DIGITS = String.raw`\d{1,15}(?:[.,]\d{1,3}| \d{3}(?!\d)){0,5}`;
const NUMBER = String.raw`(?:${DIGITS}|\b${WORD}(?:[ -](?:and )?${WORD}){0,6})`;
const RANGE = `(?:(?<from>${NUMBER}) ?(?:-|to|or) ?)?(?<to>${NUMBER})`;
const CURRENCY = "[€$£¥]|(?<![a-z])(?:euros?|eur|dollars?|usd|pounds?|gbp)(?![a-z])";
const PERIOD = String.raw`(?:(?:working|business|calendar|full|whole|more|extra) )?(?<unit>hour|day|night|week|fortnight|month|year)s?\b(?! ago\b)`;

const PATTERNS: readonly [FigureKind, RegExp][] = [
  ["price", new RegExp(`(?<unit>${CURRENCY}) ?(?<to>${DIGITS})`, "g")],
  ["price", new RegExp(`${RANGE} ?(?<unit>${CURRENCY})(?!\\d)`, "g")],
  ["period", new RegExp(`${RANGE}\\)?[ -]?${PERIOD}`, "g")],
  // "Have a day" and "twice a day" promise nothing.
  ["period", new RegExp(`\\b(?<to>a) (?!day|night)${PERIOD}`, "g")],
  ["percentage", new RegExp(`${RANGE} ?(?<unit>%|per ?cent)`, "g")],
];

const SAME_AS: readonly [start: string, times: number, unit: string][] = [
  ["week", 7, "day"],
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
  if (!/^\d/.test(written)) return written.split(/[ -]/).reduce(addWord, 0);
  // Three digits after a mark are thousands, as in 1,000 and 1.000; one or two are decimals.
  const [, whole = "", decimals = "0"] = /^(.*?)(?:[.,](\d{1,2}))?$/.exec(written) ?? [];
  return Number(`${whole.replace(/\D/g, "")}.${decimals}`);
}

/** The text as a reader takes it: no letter case, emphasis, tags, invisible characters or look-alike digits. */
export function asRead(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\p{Cf}*_`~\\]|<\/?[a-z]{1,10}>/gu, "")
    .replace(/\p{Pd}/gu, "-")
    .replace(/(?:\s|&nbsp;)+/g, " ");
}

/** The figures in English text that has been through `asRead`. */
export function figuresIn(text: string): Figure[] {
  return PATTERNS.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].flatMap(({ groups: { from, to, unit: written = "" } = {} }) => {
      const [, times = 1, unit = written] = SAME_AS.find(([start]) => written.startsWith(start)) ?? [];
      return [from, to].flatMap((amount) => (amount ? [{ kind, value: `${amountOf(amount) * times} ${unit}` }] : []));
    }),
  );
}
