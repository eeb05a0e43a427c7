import { gammaln } from "simple-statistics";

/** The chance of a wrong verdict that every bound and gate allows. */
export const ALPHA = 0.05;

function probability(k: number, n: number, p: number): number {
  const ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1);
  return Math.exp(ways + k * Math.log(p) + (n - k) * Math.log1p(-p));
}

/** P(Binomial(n, p) ≤ k). Sums the tail that lies away from the mean, so small values keep their precision. */
export function binomialCdf(k: number, n: number, p: number): number {
  if (k < 0) return 0;
  if (k >= n || p <= 0) return 1;
  if (p >= 1) return 0;
  const odds = p / (1 - p);
  const downwards = k < n * p;
  let i = downwards ? k : k + 1;
  let term = probability(i, n, p);
  let sum = term;
  while (term > sum * 1e-17 && i !== (downwards ? 0 : n)) {
    term *= downwards ? i / ((n - i + 1) * odds) : ((n - i) * odds) / (i + 1);
    i += downwards ? -1 : 1;
    sum += term;
  }
  return downwards ? sum : 1 - sum;
}

/** Where `isPast` turns true between `low` and `high`. */
export function bisect(low: number, high: number, isPast: (x: number) => boolean): number {
  for (let step = 0; step < 80; step++) {
    const middle = (low + high) / 2;
    if (isPast(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/** The smallest whole number from `low` at which `holds`, or `high` if none below it does. */
export function firstWhere(low: number, high: number, holds: (n: number) => boolean): number {
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The one-sided Clopper-Pearson upper bound for k of n. */
export function upperBound(k: number, n: number, alpha = ALPHA): number {
  return k >= n ? 1 : bisect(0, 1, (p) => binomialCdf(k, n, p) <= alpha);
}

/** The one-sided Clopper-Pearson lower bound for k of n. */
export function lowerBound(k: number, n: number, alpha = ALPHA): number {
  return 1 - upperBound(n - k, n, alpha);
}

/** The fewest cases with which `bad` bad ones still pass the threshold. */
export function casesNeeded(bad: number, threshold: number, alpha = ALPHA): number {
  const passes = (n: number) => binomialCdf(bad, n, threshold) <= alpha;
  let high = bad + 1;
  while (!passes(high) && high < 2 ** 40) high *= 2;
  return firstWhere(bad + 1, high, passes);
}
