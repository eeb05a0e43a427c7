const DAY = /^\d{4}-\d\d-\d\d(?=$|[T ]\d\d:\d\d)/;
const TIME = /(?<=^|^\d{4}-\d\d-\d\d[T ])(\d\d):(\d\d)(?=(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?$)/;

export interface OtherDate {
  readonly value: string;
  /** How it differs, in words. */
  readonly trait: string;
}

export const OTHER_ZONE = "the same time in another zone";

function otherDays(text: string): OtherDate[] {
  const start = Date.parse(DAY.exec(text)?.[0] ?? "");
  if (Number.isNaN(start)) return [];
  const moved = (trait: string, years: number, months: number, days: number) => {
    const date = new Date(start);
    date.setUTCFullYear(date.getUTCFullYear() + years, date.getUTCMonth() + months, date.getUTCDate() + days);
    return { value: text.replace(DAY, date.toISOString().slice(0, 10)), trait };
  };
  return [
    moved("a day later", 0, 0, 1),
    moved("a day earlier", 0, 0, -1),
    moved("a month later", 0, 1, 0),
    moved("a year later", 1, 0, 0),
  ];
}

function otherTimes(text: string): OtherDate[] {
  const [, hour, minute, zone] = TIME.exec(text) ?? [];
  if (!hour) return [];
  const moved = (part: string | undefined, step: number, size: number) =>
    String((Number(part) + step) % size).padStart(2, "0");
  const at = (time: string, trait: string) => ({ value: text.replace(TIME, time), trait });
  return [
    at(`${moved(hour, 1, 24)}:${minute}`, "another hour"),
    at(`${moved(hour, 23, 24)}:${minute}`, "another hour"),
    at(`${hour}:${moved(minute, 30, 60)}`, "another minute"),
    ...(zone ? [{ value: text.slice(0, -zone.length) + (zone === "+12:00" ? "Z" : "+12:00"), trait: OTHER_ZONE }] : []),
  ];
}

/** An ISO date or time with one of its parts changed a little. Any other text has none. */
export const otherDates = (text: string): OtherDate[] => [...otherDays(text), ...otherTimes(text)];
