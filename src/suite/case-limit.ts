// A suite past the limit is refused before its cases are parsed or expanded, which would take many seconds.

import { DEFAULT_TECHNIQUES } from "../case/techniques.js";
import { fieldsOf, type Json, parseJson } from "../data/json.js";
import { LIMITS } from "../data/limits.js";
import { grouped } from "../data/text.js";
import type { Place } from "../files/place.js";

/** Adds up cases, and throws at the place that takes them past the limit. */
export class CaseCount {
  #cases = 0;

  add(cases: number, place: Place): void {
    this.#cases += cases;
    if (this.#cases <= LIMITS.cases) return;
    throw place.error(
      `This brings the suite to ${grouped(this.#cases)} cases or more. The limit is ${grouped(LIMITS.cases)}. Split the suite.`,
    );
  }
}

/** The cases that an entry stands for, before it is validated. */
export function casesIn(entry: Json): number {
  const { tasks, goals, techniques, wordings, rows } = fieldsOf(fieldsOf(entry).matrix);
  const lists = [tasks, goals, tasks ? (techniques ?? Object.keys(DEFAULT_TECHNIQUES)) : undefined, wordings, rows];
  return lists.reduce<number>((product, list) => product * (Array.isArray(list) ? list.length : 1), 1);
}

const occurrences = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

/** No fewer entries than this are in a YAML or JSON list. */
export function itemsInYaml(text: string): number {
  const list = /^\s*\[/.test(text) ? parseJson(text) : undefined;
  if (Array.isArray(list)) return list.length;
  const indent = /^( *)-\s/.exec(text.slice(text.search(/^(?! *(?:#|$)|---)/m)))?.[1];
  return indent === undefined
    ? occurrences(text, /^["']?id["']?:/gm)
    : occurrences(text, new RegExp(`^${indent}-\\s`, "gm"));
}

/** The same for the lists of cases that stand in a suite file. */
export function itemsInSuite(text: string): number {
  const { cases, moreCases } = fieldsOf(/^\s*\{/.test(text) ? parseJson(text) : undefined);
  const written = [...text.matchAll(/^(?:cases|moreCases): *(?:#.*)?\n/gm)].map(({ 0: key, index }) => {
    const rest = text.slice(index + key.length);
    return itemsInYaml(rest.slice(0, /^[^\s#-]/m.exec(rest)?.index));
  });
  return [cases, moreCases].reduce<number>(
    (sum, list) => sum + (Array.isArray(list) ? list.length : 0),
    written.reduce((a, b) => a + b, 0),
  );
}

export const linesIn = (text: string) => occurrences(text, /^[ \t]*\S/gm);

/** The rows of a sheet that have a cell filled in, without its header. */
export const rowsIn = (text: string) => occurrences(text.replace(/"[^"]*"/g, "x"), /^[,; \t]*[^\s,;]/gm) - 1;
