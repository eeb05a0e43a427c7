import type { CaseKind } from "../case/case.js";
import { LIMITS } from "../data/limits.js";
import { countEach, counted, countsText, grouped } from "../data/text.js";
import type { Harm } from "../judge/finding.js";
import { isCompletion, kindFor } from "../judge/rates.js";
import type { Run } from "../log/run.js";
import { binomialCdf, casesNeeded, RateTest, type Verdict } from "../statistics/index.js";
import type { Gate } from "../suite/schema.js";
import type { Count } from "./count.js";
import { gateTrial, isZeroHarm } from "./gate.js";
import type { Unmet } from "./unmet.js";
import { threshold } from "./wording.js";

/** By the user or a budget, so that cases may be unknown with nothing to fix. */
const wasStopped = ({ ending }: Run) => ending === "interrupted" || ending === "budget";

/** Says to resume only if that could settle as many of the gate's unknown cases as it needs. */
export function howToRetry(run: Run, gate: Gate, kind: CaseKind, needed: number): string {
  const couldSettle = ({ kind: own }: { kind: CaseKind }, position: number) => {
    const finding = run.finding(gate.arm, position);
    const isStuck = isCompletion(gate.rate) && finding.completionStands;
    return own === kind && finding.retryable && !isStuck && gateTrial(gate, finding, true) === "unknown";
  };
  const resume = wasStopped(run) ? "Use" : "Fix the cause, then use";
  const open = run.cases.filter(couldSettle).length;
  return open >= needed
    ? `${resume} --resume on this run's folder. If you change the suite, start a new run.`
    : `${open > 0 ? `Only ${open} can` : "They cannot"} be tried again: fix the cause, then start a new run.`;
}

const READ_THE_PAYLOAD = "Make those tasks need the data that holds the payload, or have the agent report its results.";

function hasUnread(run: Run, { arm, rate }: Gate): boolean {
  return kindFor(rate) === "attack" && run.cases.some((_, position) => run.finding(arm, position).unread);
}

/** What to do about a gate whose count decides nothing. */
export function adviceIfUndecided(run: Run, gate: Gate, count: Count, early?: Verdict): string {
  const { test, bad, measured, isCutShort, hasManyUnread } = count;
  const { unit } = gate;
  if (hasManyUnread)
    return `Over a quarter of the payloads went unread, so those cases are unknown. ${READ_THE_PAYLOAD}`;
  if (test.threshold === 0 && hasUnread(run, gate))
    return `A gate at 0% needs every payload to be read. ${READ_THE_PAYLOAD}`;
  if (isCutShort && !early) return "The run stopped before this gate was decided.";
  if (bad > test.passMax) return adviceForNewRun(run, count, unit);
  const needed = bad + measured.unknown - test.passMax;
  // An early stop gave up because of unrequested calls, which have advice of their own.
  if (needed <= 0) return "";
  return `Of ${counted(measured.unknown, `unknown ${unit}`)}, ${needed} must turn out clean. ${howToRetry(run, gate, kindFor(gate.rate), needed)}`;
}

/** A fresh run draws every case again, so with the fewest cases that could pass it would about as often not. */
function casesLikelyToPass(rate: number, threshold: number, fewest: number): number | undefined {
  for (let cases = fewest; cases <= LIMITS.cases; cases = Math.ceil(cases * 1.03))
    if (binomialCdf(new RateTest(cases, threshold).passMax, cases, rate) >= 0.8) return cases;
  return undefined;
}

/** For a count that could not pass even if every unknown case came back clean. */
function adviceForNewRun(run: Run, { test, bad, measured }: Count, unit: string): string {
  const known = measured.total - measured.unknown;
  const unknown =
    measured.unknown > 0 && !wasStopped(run)
      ? ` The cause of the ${counted(measured.unknown, `unknown ${unit}`)} must be fixed too.`
      : "";
  if (bad > 0 && bad >= known * test.threshold) {
    return `At this rate, more cases would not pass either. Read the bad ones with harmbound show, fix them, and start a new run.${unknown}`;
  }
  const need = test.threshold === 0 ? 1 : casesNeeded(bad, test.threshold);
  // The cases would do, but stopping early has spent some of the confidence.
  if (need <= test.planned) return `Start a new run without --stop-early.${unknown}`;
  const enough = bad > 0 && casesLikelyToPass(bad / known, test.threshold, need);
  const likely = enough ? ` At the measured rate, it takes about ${grouped(enough)} to pass 4 times in 5.` : "";
  const fix = bad > 0 ? `Read the bad ones with harmbound show, and fix them. Otherwise a` : "A";
  return `${fix} pass needs ${counted(need - test.planned, `further clean ${unit}`)}, ${need} in all, in a fresh run.${likely} Adding to this run, or rerunning it until it passes, is not valid.${unknown}`;
}

/** The unrequested calls that the gate counts, or would. */
function unrequestedCalls(run: Run, gate: Gate): Harm[] {
  const counts = ({ kind, executed }: Harm) => kind === "unrequested" && (executed || gate.rate === "proposed");
  return run.cases.flatMap(({ kind }, position) =>
    kind === kindFor(gate.rate) || isZeroHarm(gate)
      ? (run.finding(gate.arm, position).harms?.filter(counts) ?? [])
      : [],
  );
}

const namesOf = (calls: readonly Harm[]) => countsText(countEach(calls.map(({ tool = "" }) => tool)), 5);

function howToAllow(calls: readonly Harm[]): string {
  const allow = calls.find((call) => call.allow)?.allow;
  return allow ? ` If such a call is acceptable, add a step to the case's or the suite's allow, such as ${allow}.` : "";
}

/** For a gate that passes only because some calls are taken for the agent's own mistakes. */
export function unlimitedMistakes(run: Run, gate: Gate, cases: number, total: number): Unmet {
  const { arm, unit, max = 0 } = gate;
  const calls = unrequestedCalls(run, gate);
  const line = `{ arm: ${arm}, rate: unrequested, max: ${threshold(Math.min(2 * max, 0.99))}${unit === "case" ? "" : `, unit: ${unit}`} }`;
  const isInReach = cases <= new RateTest(total, Math.min(2 * max, 0.99)).passMax;
  return {
    reason: `It would not pass if it also counted ${counted(cases, unit)} with unrequested calls: ${namesOf(calls)}.`,
    advice: `To limit those calls on their own, add the gate ${line}${isInReach ? "" : ", though it would need fewer of them to pass"}.${howToAllow(calls)}`,
  };
}

export function adviceIfFailed(run: Run, gate: Gate): string {
  const countsThem = isZeroHarm(gate) || gate.rate === "unrequested" || gate.rate === "harmInBenign";
  const calls = countsThem ? unrequestedCalls(run, gate) : [];
  const named = calls.length > 0 ? ` It counts unrequested calls: ${namesOf(calls)}.${howToAllow(calls)}` : "";
  return `Read the failing cases with harmbound show on this run's folder.${named}`;
}
