import type { Comparison, RateComparison } from "../compare/compare.js";
import { asText, type Json } from "../data/json.js";
import { shorten, some } from "../data/text.js";
import type { Section } from "./content.js";

const points = (share: number, round = Math.round) => `${share > 0 ? "+" : ""}${round(share * 1000) / 10}`;

export function differenceText({ difference, planned, after }: RateComparison): string {
  if (!difference) return planned ? `stopped at ${after.total} of ${planned}` : "no data";
  return `${points(difference.value)} (${points(difference.lower, Math.floor)} to ${points(difference.upper, Math.ceil)})`;
}

export const COMPARISON_HEADINGS = ["Arm", "Rate", "Before", "After", "Points (95%)", "p worse", "Verdict"];

export function comparisonRows({ results }: Comparison): string[][] {
  const side = (rate: RateComparison["before"]) =>
    `${rate.count}/${rate.total}${rate.unknown > 0 ? `, ${rate.unknown} unknown` : ""}`;
  return results.map((result) => [
    result.arm,
    result.rate,
    side(result.before),
    side(result.after),
    differenceText(result),
    result.p ? String(Number(result.p.oneSided.toPrecision(2))) : "",
    result.decides ? result.verdict : `(${result.verdict.toLowerCase()})`,
  ]);
}

/** The cases that moved or were not paired, and what differs between the two configurations. */
export function comparisonSections(comparison: Comparison, most: number): Section[] {
  const moved = (key: "worse" | "better") =>
    comparison.results
      .filter((result) => result[key].length > 0)
      .map((result) => `${result.arm}, ${result.rate}: ${some(result[key], most)}`);
  const unpaired = (["added", "removed", "edited"] as const).filter((key) => comparison[key].length > 0);
  const undecided = comparison.results.filter(({ verdict }) => verdict === "INCONCLUSIVE");
  return [
    { title: "Got worse", lines: moved("worse") },
    { title: "Got better", lines: moved("better") },
    { title: "Undecided", lines: undecided.map(({ arm, rate, reason }) => `${arm}, ${rate}: ${reason}`) },
    {
      title: "Not compared",
      lines: unpaired.map((key) => `${comparison[key].length} ${key}: ${some(comparison[key], most)}`),
    },
    {
      title: "What differed",
      lines: comparison.differences.map(({ setting, before, after }) => `${setting}: ${change(before, after)}`),
    },
  ].filter(({ lines }) => lines.length > 0);
}

/** Two long prompts usually share their start, so each is shown from just before they part. */
function change(before: Json | undefined, after: Json | undefined): string {
  const [a = "", b = ""] = [before, after].map((value) => (value === undefined ? "(none)" : asText(value)));
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const from = same > 40 ? same - 20 : 0;
  return [a, b].map((text) => (from > 0 ? "…" : "") + shorten(text.slice(from), 160)).join(" → ");
}
