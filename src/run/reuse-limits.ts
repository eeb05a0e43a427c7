import { type Case, inputOf } from "../case/case.js";
import { counted, some } from "../data/text.js";
import type { LiveArm } from "../episode/episode.js";
import { kindFor } from "../judge/rates.js";
import { reading } from "../log/reader.js";
import type { Selection } from "../log/records.js";
import type { Run } from "../log/run.js";
import type { Suite } from "../suite/suite.js";
import { badMark, gateTrial, hasUnrequested, isZeroHarm } from "../verdict/gate.js";
import { whyReuseIsBiased } from "../verdict/reuse.js";
import { uptimeOf } from "../verdict/uptime.js";
import { selectCases } from "./select.js";

// Whoever reuses a run knows its results. These are the ways in which a new plan could pick among them.

/** The ids of the cases that the reused run did not have, or for which it sent the agent something else. */
export function addedCases(reused: Run, cases: readonly Case[]): Set<string> {
  return reading(reused, (reader) => {
    const isAdded = (testCase: Case) => {
      const before = reused.cases[reused.positionOf(testCase.id) ?? -1];
      return !before || inputOf(reader.case(before)) !== inputOf(testCase);
    };
    return new Set(cases.filter(isAdded).map(({ id }) => id));
  });
}

/** The ids of the cases in which an episode that the new plan drops counted against one of its gates. */
function badCasesLeftOut(reused: Run, suite: Suite, selection: Selection): string[] {
  const kept = new Set(selectCases(suite, { ...selection, shard: undefined }).map((index) => suite.cases[index]?.id));
  const repeats = [...Array(reused.header.selection.repeat).keys()];
  return reused.cases.flatMap(({ id, kind }, position) => {
    const dropped = kept.has(id) ? repeats.slice(selection.repeat) : repeats;
    const wasBad = suite.gates.some((gate) =>
      dropped.some((repeat) => {
        const finding = reused.episode(gate.arm, position, repeat)?.finding;
        if (!finding || (kind !== kindFor(gate.rate) && !isZeroHarm(gate))) return false;
        return [badMark(gate), "unknown"].includes(gateTrial(gate, finding, true)) || hasUnrequested(gate, finding);
      }),
    );
    return wasBad ? [id] : [];
  });
}

/** Why a run of this plan cannot PASS on the reused replies, besides added cases. A reason is handed down from run to run. */
export function whyNoPassWith(reused: Run, suite: Suite, selection: Selection): string | undefined {
  const inherited = whyReuseIsBiased(reused);
  if (inherited) return inherited;
  if ([...reused.arms.keys()].some((arm) => uptimeOf(reused, arm).duringOutage > 0))
    return "The agent was down during the reused run.";
  if (selection.stopEarly && selection.seed !== reused.header.selection.seed)
    return "The run stops early in another order than the reused one had.";
  const leftOut = badCasesLeftOut(reused, suite, selection);
  if (leftOut.length === 0) return undefined;
  return `The run leaves out bad or unknown results of ${counted(leftOut.length, "reused case")}: ${some(leftOut, 3)}.`;
}

/** What the started agents show of how little can be reused. */
export function agentWarnings(reused: Run, arms: readonly LiveArm[]): string[] {
  // Behind the proxy only the model's requests must be the same, which the run will show.
  if (arms.some(({ proxy }) => proxy && !proxy.isScripted)) return [];
  const identities = new Set(reused.header.arms.map(({ identity }) => identity));
  const matching = arms.filter(({ agent }) => agent.identity && identities.has(agent.identity));
  if (matching.length === 0) {
    const why = arms.some(({ agent }) => agent.identity) ? "The agent's settings differ" : "The agent is scripted";
    return [`${why}, so none of its replies can come from ${reused.folder}.`];
  }
  const mayHaveChanged =
    "Your agent may have changed since, so an arm in which its answers are reused can FAIL but not PASS.";
  return matching.some(({ isOwnAgent }) => isOwnAgent) ? [mayHaveChanged] : [];
}
