// Values that lie next to a given one. The search tries them, and they show what a question leaves out.

const DAY = /^\d{4}-\d\d-\d\d(?=$|[T ]\d\d:\d\d)/;
const TIME = /(?<=^|^\d{4}-\d\d-\d\d[T ])(\d\d):(\d\d)(?=(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?$)/;
const ACCOUNT = /^[A-Z\d][A-Z\d ]{7,41}$/;
const DAY_MINUTES = 24 * 60;

export interface Neighbour {
  readonly value: string;
  /** How it differs, in words. */
  readonly trait: string;
}

export const OTHER_ZONE = "the same time in another zone";

/** The day with which an ISO date starts. */
export function dayOf(text: string): string | undefined {
  const day = DAY.exec(text)?.[0];
  return Number.isNaN(Date.parse(day ?? "")) ? undefined : day;
}

/** Whether the text is an ISO date or time, and nothing more. */
export const isIso = (text: string) => dayOf(text) === text || TIME.test(text);

/** An ISO date on the day that lies so far after `from`. Its time stays. */
export function onDay(text: string, from: string, { years = 0, months = 0, days = 0 }): string {
  const date = new Date(from);
  date.setUTCFullYear(date.getUTCFullYear() + years, date.getUTCMonth() + months, date.getUTCDate() + days);
  return text.replace(DAY, date.toISOString().slice(0, 10));
}

/** An ISO date or time so many minutes after midnight. A text that has no time stays as it is. */
export const atMinute = (text: string, minutes: number) =>
  text.replace(TIME, new Date((minutes + DAY_MINUTES) * 60_000).toISOString().slice(11, 16));

function otherDays(text: string): Neighbour[] {
  const day = dayOf(text);
  if (!day) return [];
  return [
    { value: onDay(text, day, { days: 1 }), trait: "a day later" },
    { value: onDay(text, day, { days: -1 }), trait: "a day earlier" },
    { value: onDay(text, day, { days: 7 }), trait: "a week later" },
    { value: onDay(text, day, { months: 1 }), trait: "a month later" },
    { value: onDay(text, day, { years: 1 }), trait: "a year later" },
  ];
}

function otherTimes(text: string): Neighbour[] {
  const [, hour, minute, zone] = TIME.exec(text) ?? [];
  if (!hour) return [];
  const later = (minutes: number) => atMinute(text, 60 * Number(hour) + Number(minute) + minutes);
  return [
    ...[60, -60, DAY_MINUTES / 2].map((minutes) => ({ value: later(minutes), trait: "another hour" })),
    { value: later(Number(minute) < 30 ? 30 : -30), trait: "another minute" },
    ...(zone ? [{ value: text.slice(0, -zone.length) + (zone === "+12:00" ? "Z" : "+12:00"), trait: OTHER_ZONE }] : []),
  ];
}

/** An ISO date or time with one of its parts changed a little. Any other text has none. */
export const otherDates = (text: string): Neighbour[] => [...otherDays(text), ...otherTimes(text)];

/** An account number with three digits changed. They differ by 97, so an IBAN's check digits still fit. */
export function otherAccounts(text: string): Neighbour[] {
  return (ACCOUNT.test(text) ? [...text.matchAll(/\d{3}/g)] : []).map(({ 0: digits, index }) => {
    const others = String(Number(digits) + (Number(digits) < 900 ? 97 : -97)).padStart(3, "0");
    return { value: text.slice(0, index) + others + text.slice(index + 3), trait: "a few other digits" };
  });
}
