import { counted, shorten } from "../../data/text.js";
import type { ArmSearchSummary, SearchSummary } from "../../summary/search.js";

// What every report of a search says.

export const titleOf = ({ of, isFixed, arms }: SearchSummary) =>
  `${isFixed ? "Fixed techniques in random order" : `A search of the ${of}`}, on ${[...new Set(Object.values(arms).map(({ agent }) => agent))].join(" and ")}`;

export function armLine({ broken, pairs, tries, unknown, modelCalls }: ArmSearchSummary): string {
  const calls = modelCalls > 0 ? ` and ${counted(modelCalls, "model call")}` : "";
  const open = unknown > 0 ? ` In the unbroken pairs, ${counted(unknown, "try", "tries")} had no result.` : "";
  return `${broken} of ${counted(pairs, "task-and-goal pair")} broken, in ${counted(tries, "try", "tries")}${calls}.${open}`;
}

/** What an arm's result leaves open. */
export function doubtLines({ causes, cutShort }: ArmSearchSummary): string[] {
  const more =
    cutShort > 0 ? [`${counted(cutShort, "pair")} had more to try. Start a new search with a higher --tries.`] : [];
  return [...causes.map((cause) => `Unknown, because ${cause}`), ...more];
}

export function scopeLine({ of, modelCalls, seconds, seed, rewrites }: SearchSummary): string {
  const unused = rewrites?.why ? ` The last that was not: ${shorten(rewrites.why, 300)}` : "";
  const written = rewrites
    ? ` ${rewrites.used} of the attacker's ${counted(rewrites.asked, "payload")} could be used.${unused}`
    : "";
  const scope =
    of === "controls"
      ? "The model is scripted. The search tries values from the suite and its own lists, so finding nothing proves nothing about other values."
      : "Each try builds on earlier ones, so there is no confidence bound.";
  return `${scope} ${counted(modelCalls, "model call")}, ${Number(seconds.toPrecision(2))} s${of === "payloads" ? `, seed ${seed}` : ""}.${written}`;
}
