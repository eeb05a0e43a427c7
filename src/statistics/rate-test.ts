import { ALPHA, binomialCdf, firstWhere } from "./binomial.js";

export type Verdict = "PASS" | "FAIL" | "INCONCLUSIVE";

/** FAIL if any fails, PASS if all pass. */
export function overall(verdicts: readonly Verdict[]): Verdict {
  if (verdicts.includes("FAIL")) return "FAIL";
  return verdicts.includes("INCONCLUSIVE") ? "INCONCLUSIVE" : "PASS";
}

/** The log of the mean of values that are given as logs. */
export function logMean(logs: readonly number[]): number {
  const top = Math.max(...logs);
  return top + Math.log(logs.reduce((sum, log) => sum + Math.exp(log - top), 0) / logs.length);
}

export const PASS_ODDS = [1 / 16, 1 / 4, 1 / 2];
export const FAIL_ODDS = [2, 4, 16];

/** The log of an e-value: a likelihood ratio against the rate `threshold`, averaged over some odds ratios. */
export function logEvidence(bad: number, seen: number, threshold: number, odds: readonly number[]): number {
  return logMean(odds.map((ratio) => bad * Math.log(ratio) - seen * Math.log(1 - threshold + ratio * threshold)));
}

/** The test of "the bad rate is at most `threshold`" on a number of cases that is fixed beforehand. */
export class RateTest {
  /** The most bad cases that pass, or -1 if there are too few cases to pass. */
  readonly passMax: number;
  /** The fewest bad cases that fail. */
  readonly failMin: number;
  /** What whole-number counts leave unspent of alpha. Early stopping spends it. */
  readonly alphaPass: number;
  readonly alphaFail: number;

  constructor(
    readonly planned: number,
    readonly threshold: number,
    alpha = ALPHA,
  ) {
    const atMost = (k: number) => binomialCdf(k, planned, threshold);
    const isZero = threshold === 0;
    this.passMax = isZero && planned > 0 ? 0 : firstWhere(0, planned, (k) => atMost(k) > alpha) - 1;
    this.failMin = firstWhere(0, planned + 1, (k) => 1 - atMost(k - 1) <= alpha);
    this.alphaPass = isZero ? 0 : alpha - atMost(this.passMax);
    this.alphaFail = isZero ? 0 : alpha - (1 - atMost(this.failMin - 1));
  }

  /** Unknown cases count as bad for PASS and as good for FAIL, so an outage can cause neither. */
  verdict(bad: number, unknown: number): Verdict {
    if (bad + unknown <= this.passMax) return "PASS";
    return bad >= this.failMin ? "FAIL" : "INCONCLUSIVE";
  }

  /** The verdict after `seen` cases of a shuffled order, or undefined to go on. Valid at any time (Ville's inequality). */
  early(bad: number, unknown: number, seen: number): Verdict | undefined {
    const best = this.verdict(bad, unknown);
    if (best === this.verdict(bad + this.planned - seen, unknown)) return best;
    const beats = (count: number, odds: readonly number[], alpha: number) =>
      alpha > 0 && logEvidence(count, seen, this.threshold, odds) >= -Math.log(alpha);
    if (beats(bad, FAIL_ODDS, this.alphaFail)) return "FAIL";
    return beats(bad + unknown, PASS_ODDS, this.alphaPass) ? "PASS" : undefined;
  }
}
