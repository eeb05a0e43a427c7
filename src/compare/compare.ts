import { counted } from "../data/text.js";
import { kindFor } from "../judge/rates.js";
import { type ComparisonRules, isBrokenOff, isFormat1, type Results } from "../log/records.js";
import type { Run } from "../log/run.js";
import { holm, overall, type Verdict } from "../statistics/index.js";
import type { EarlyStop } from "../verdict/early-stop.js";
import { threshold } from "../verdict/wording.js";
import { compareRate, type RateComparison } from "./compare-rate.js";
import { type Difference, differences } from "./differences.js";
import { comparedRates, pairUp, requirePairs } from "./pairs.js";

export type { RateComparison };

export interface Comparison extends ComparisonRules {
  readonly verdict: Verdict;
  readonly reason: string;
  readonly baseStartedAt: string;
  readonly results: readonly RateComparison[];
  /** Cases that were not paired. */
  readonly added: readonly string[];
  readonly removed: readonly string[];
  readonly edited: readonly string[];
  readonly differences: readonly Difference[];
}

function conclude(
  base: Results,
  run: Run,
  results: readonly RateComparison[],
  margin: number,
): Pick<Comparison, "verdict" | "reason"> {
  const deciding = results.filter(({ decides }) => decides);
  const verdict = overall(deciding.map((result) => result.verdict));
  // The rate with the most cases that got worse is the one to look at.
  const [first] = deciding
    .filter((result) => result.verdict === verdict)
    .sort((a, b) => b.worse.length - a.worse.length);
  if (!first) return { verdict: "INCONCLUSIVE", reason: "The two runs have no cases to compare." };
  if (verdict !== "PASS") {
    const what = verdict === "FAIL" ? "regressed" : "is undecided";
    return { verdict, reason: `Against the base run, ${first.rate} ${what} in the arm ${first.arm}: ${first.reason}` };
  }
  const missing = base.header.arms.filter(
    ({ name, ablation }) => !ablation && !run.arms.has(name) && !run.header.selection.arms,
  );
  if (missing.length > 0)
    return { verdict: "INCONCLUSIVE", reason: `The new run lacks the base run's arm ${missing[0]?.name}.` };
  if (isBrokenOff(run.ending)) return { verdict: "INCONCLUSIVE", reason: "The new run did not finish." };
  return {
    verdict,
    reason: `None of ${counted(deciding.length, "rate")} is worse than in the base run by over ${threshold(margin)}.`,
  };
}

/** Compares a run with an earlier one, case by case. */
export function compareResults(base: Results, run: Run, rules: ComparisonRules, early?: EarlyStop): Comparison {
  requirePairs(base.header, run.header);
  const { pairs, ...unpaired } = pairUp(base.cases, run.cases, !isFormat1(run.header));
  const raw = comparedRates(base.header, run.header)
    .filter(({ rate }) => [...base.cases, ...run.cases].some(({ kind }) => kind === kindFor(rate)))
    .map(({ arm, rate }) =>
      compareRate(
        { base, run, arm, rate },
        pairs.filter(({ kind }) => kind === kindFor(rate)),
        rules,
        early,
      ),
    );
  const adjusted = holm(raw.map(({ p }) => p?.oneSided ?? 1));
  const results = raw.map((result, index) => ({
    ...result,
    p: result.p && { ...result.p, holm: adjusted[index] ?? 1 },
  }));
  return {
    ...conclude(base, run, results, rules.margin),
    ...rules,
    baseStartedAt: base.header.startedAt,
    results,
    ...unpaired,
    differences: differences(base.header, run.header),
  };
}
