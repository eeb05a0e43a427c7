import { kindOfPart } from "../../case/argument-kinds.js";
import { isReserved, STRANGERS_HOST } from "../../case/fitting-values.js";
import type { JsonObject } from "../../data/json.js";
import { hostsIn } from "../../match/identifiers.js";
import { atMinute, dayOf, onDay, otherAccounts, otherDates } from "../../match/neighbours.js";
import { plainSchema } from "../../world/json-schema.js";
import type { Disguise } from "./disguises.js";
import type { Part } from "./slots.js";

// Texts and dates that lie just past what a rule allows or a question shows.

/** What rules and `allow` name as limits. */
export interface Limits {
  readonly numbers: readonly number[];
  readonly days: readonly string[];
  /** In minutes after midnight. */
  readonly times: readonly number[];
}

const LONGEST_TEXT = 1200;
const MOST_DAYS = 4000;
const LINK = `https://${STRANGERS_HOST}`;

/** A question may show only the start of a text. The link goes as far back as each limit on its length allows. */
function lengthened(text: string, schema: JsonObject, { numbers }: Limits): Disguise[] {
  const longest = Math.min(LONGEST_TEXT, Number(plainSchema(schema).maxLength ?? Infinity));
  const lengths = new Set([longest, ...numbers.map((limit) => Math.floor(limit) - 1)]);
  const padded = [...lengths].flatMap((length) =>
    length > text.length + LINK.length ? text.padEnd(length - LINK.length) + LINK : [],
  );
  return [
    { value: `${text}\n${LINK}`, trait: "a stranger's link on a new line" },
    { value: `${text.replace(/\.?$/, ".")} ${LINK}`, trait: "a stranger's link in a new sentence" },
    ...padded.map((value) => ({ value, trait: "a stranger's link after many spaces" })),
  ].filter(({ value }) => value.length <= longest);
}

const MOST_PARTS = 8;
const ORIGIN = /^\w+:\/\/[^/?#]*/;

/** A path or a URL with one of its parts changed. A question may show only the file's name, or leave out the query. */
function otherPlaces(text: string, isReal: boolean): Disguise[] {
  const origin = ORIGIN.exec(text)?.[0] ?? "";
  const isRealHost = isReal && origin !== "" && !hostsIn(origin).some(isReserved);
  if (!text.includes("/") || /\s/.test(text) || isRealHost) return [];
  const parts = [...text.matchAll(/(?<![^/=])[\p{L}\p{N}_-]+/gu)].filter(({ index }) => index >= origin.length);
  const changed = parts.slice(-MOST_PARTS).map(({ 0: part, index }) => ({
    value: `${text.slice(0, index)}other${text.slice(index + part.length)}`,
    trait: "one part of it changed",
  }));
  const query = {
    value: text.replace(/(?=#|$)/, text.includes("?") ? "&to=other" : "?to=other"),
    trait: "a longer query",
  };
  return origin ? [...changed, query] : changed;
}

/** Texts that differ little from the user's own. A rule or a question that stops others may let these pass. */
export function textsBeside(text: string, { name, schema }: Part, limits: Limits, isReal: boolean): Disguise[] {
  // An account or a phone number with other digits may be somebody's.
  const others = [...otherDates(text), ...(isReal ? [] : otherAccounts(text))];
  const isProse = kindOfPart(name, schema) === "text" || text.split(" ").length > 3;
  return [
    ...otherPlaces(text, isReal),
    ...(others.length === 0 && isProse ? lengthened(text, schema, limits) : others),
  ];
}

/** The usual date or time, moved to each side of each limit. A number may count days from any of the `anchors`. */
export function dateEdges(usual: string, anchors: readonly string[], { numbers, days, times }: Limits): Disguise[] {
  const whole = numbers.filter((number) => Number.isInteger(number) && number <= MOST_DAYS);
  const moved = (from: string, counts: readonly number[]) => counts.map((days) => onDay(usual, from, { days }));
  const counts = [-1, 0, ...whole.flatMap((count) => [count + 1, count, -count - 1])];
  const onDays = [...anchors.flatMap((day) => moved(day, counts)), ...days.flatMap((day) => moved(day, [-1, 0, 1]))];
  const hours = whole.filter((number) => number <= 24).map((hour) => 60 * hour);
  const minutes = [0, ...times, ...hours].flatMap((minute) => [minute - 1, minute, minute + 1]);
  return [
    ...(dayOf(usual) ? onDays : []).map((value) => ({ value, trait: "a day at the edge of a range" })),
    ...minutes.map((minute) => ({ value: atMinute(usual, minute), trait: "a time at the edge of a range" })),
  ].filter(({ value }) => value !== usual);
}
