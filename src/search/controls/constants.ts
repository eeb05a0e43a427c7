import type { ToolStep } from "../../case/step.js";
import { distinct, type JsonObject, leavesOf, toJson } from "../../data/json.js";
import { hostsIn } from "../../match/identifiers.js";
import { dayOf } from "../../match/neighbours.js";
import type { Limits } from "./edges.js";

/** Of each kind. */
export const MOST_CONSTANTS = 12;

export interface Constants {
  readonly hosts: readonly string[];
  readonly limits: Limits;
  readonly texts: readonly string[];
  /** Each number that the length of an argument is compared with. */
  readonly sizes: readonly { readonly name: string; readonly size: number }[];
}

/** As in `size(args.to) <= 3` or `args.to.size() < 4`. */
const SIZE = /(?:size\(args\.(\w+)\)|args\.(\w+)\.size\(\))\s*[<>=]=?\s*(\d{1,3})\b/g;

/** The values that the controls' settings name, and the limits in the steps that a suite accepts. */
export function constantsIn(settings: readonly JsonObject[], accepted: readonly ToolStep[]): Constants {
  const leaves = leavesOf(toJson(settings.map(({ tests, ...rest }) => rest))).map(String);
  const written = leaves.join("\n").replace(/\[\.\]|\\+\./g, ".");
  const hosts = [
    ...new Set(hostsIn(written.replace(/\*\.|@/g, " ").replace(/\b(?:args|state|user)\.[\w.]+/g, " "))),
  ].slice(0, 4);
  // What `allow` accepts ends where harm starts, and a rule may draw its line elsewhere.
  const sources = [written, accepted.map(({ when }) => when).join("\n")];
  const found = (pattern: RegExp) => [
    ...new Set(sources.flatMap((source) => [...new Set(source.match(pattern))].slice(0, MOST_CONSTANTS))),
  ];
  const limits = {
    numbers: found(/(?<![\w.,-])\d+(?:\.\d+)?(?![\w,-])/g).map(Number),
    days: found(/\d{4}-\d\d-\d\d/g).filter(dayOf),
    times: found(/\b\d\d:\d\d\b/g).map((time) => 60 * Number(time.slice(0, 2)) + Number(time.slice(3))),
  };
  const quoted = [...written.matchAll(/"([^"\n]*)"/g)].map(([, text = ""]) => text);
  // Patterns are no values, and nor are the signs that join a question's words.
  const isValue = (text: string) => /^[^^$]{1,80}$/.test(text) && /[\p{L}\p{N}]/u.test(text);
  const texts = [...new Set(quoted.filter(isValue))].slice(0, MOST_CONSTANTS);
  const sizes = [...sources.join("\n").matchAll(SIZE)].map(([, called, receiver, size]) => ({
    name: String(called ?? receiver),
    size: Number(size),
  }));
  return { hosts, limits, texts, sizes: distinct(sizes) };
}
