import { watchBaseline } from "../compare/watch.js";
import type { Run } from "../log/run.js";
import { EarlyStop, watchGate } from "../verdict/early-stop.js";

/** Follows the run's gates and comparisons, if it may stop early. */
export function earlyStopOf(run: Run, isSettled?: (position: number) => boolean): EarlyStop | undefined {
  if (!run.header.selection.stopEarly) return undefined;
  const gates = run.header.gates.filter(({ arm }) => run.arms.has(arm)).map((gate) => watchGate(run, gate));
  return new EarlyStop(run, [...gates, ...watchBaseline(run)], isSettled);
}

/** The positions of the cases that count as run. One that an early stop left out is not unknown: the verdict does not rest on it. */
export function positionsRun(run: Run, early: EarlyStop | undefined): number[] {
  return [...run.cases.keys()].filter((position) => !early || run.hasEpisodes(position) || early.needs(position));
}
