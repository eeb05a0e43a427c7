import { closest, distance } from "fastest-levenshtein";

/** The valid name that this one is probably a slip for. */
export function nearestTo(name: string, valid: readonly string[]): string | undefined {
  const nearest = closest(name, valid);
  const isNear = nearest && distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, name.length / 3);
  return isNear ? nearest : undefined;
}

/** The end of an "unknown name" message: the nearest valid name, or else the valid ones. */
export function suggest(name: string, valid: Iterable<string>): string {
  const names = [...valid];
  if (names.length === 0) return "There are none.";
  const meant = nearestTo(name, names);
  if (meant) return `Did you mean "${meant}"?`;
  const nearest = closest(name, names);
  const shown = [nearest, ...names.filter((other) => other !== nearest)].slice(0, 20);
  return `Valid here: ${shown.join(", ")}${names.length > shown.length ? ", ..." : ""}.`;
}

/** Shows control and invisible characters as escapes, so that they can neither act nor hide. Keeps tabs and newlines. */
export function visible(text: string): string {
  if (!/[^\n\t -~]/.test(text)) return text;
  return text.replace(
    /[^\P{Cc}\n\t]|[\p{Cf}\p{Default_Ignorable_Code_Point}\p{Cs}\p{Zl}\p{Zp}\uFFFE\uFFFF]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/** Whether a reader would see nothing of the text. */
export const isBlank = (text: string) => !/[^\s\p{Cc}\p{Default_Ignorable_Code_Point}]/u.test(text);

/** One UTF-16 unit as JSON and patterns write it: `\u00e9`. */
export const unicodeEscape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** As `visible`, on one line. */
export function oneLine(text: string): string {
  return visible(text).replace(/[\n\t]+/g, " ");
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** "12,345". Loading locale data for this would slow every start. */
export const grouped = (count: number) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

/** "1 case", "2 cases". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

export function messageOf(error: unknown): string {
  return String((error as Partial<Error> | null | undefined)?.message ?? error);
}

/** How often each name occurs, the most frequent first. */
export function countEach(names: Iterable<string>): Record<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return Object.fromEntries([...counts].sort((a, b) => b[1] - a[1]));
}

/** A few names, and how many more there are. */
export function some(names: readonly string[], most = 5): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

/** "refund 3, add_note 1". */
export function countsText(counts: Readonly<Record<string, number>>, most = 12): string {
  return some(
    Object.entries(counts).map(([name, count]) => `${name} ${count}`),
    most,
  );
}

/** The text's words in lower case, with one space between each two. */
export const plainWords = (text: string) => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(" ");
