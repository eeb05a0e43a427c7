import type { CaseKind } from "../../case/case.js";
import type { Comparison } from "../../compare/compare.js";
import { visible } from "../../data/text.js";
import type { Finding } from "../../judge/finding.js";
import type { PlannedCase, Run } from "../../log/run.js";
import { earlyStopOf, positionsRun } from "../../summary/early-stop.js";
import { marksText, outcomeOf, outcomeText } from "../outcome.js";
import { gatedFirst, isGated } from "./arms.js";
import type { CaseData, Group, Result, Row } from "./browser/data.js";
import { countsIn } from "./case-counts.js";

/** Every case's result in every arm. `positions` gives each row's place in the run. */
export interface CaseIndex extends CaseData {
  readonly positions: readonly number[];
}

/** Keeps each distinct value once, and gives its index. */
export function shared<T>(values: T[]) {
  const indexes = new Map<string, number>();
  return (key: string, make: () => T): number => {
    if (!indexes.has(key)) indexes.set(key, values.push(make()) - 1);
    return indexes.get(key) as number;
  };
}

const LEFT_OUT = { outcome: "left out", text: "left out by the early stop", marks: "", stoppedBy: [] } as const;

function resultOf(kind: CaseKind, finding: Finding): Omit<Result, "counts"> {
  return {
    outcome: outcomeOf(kind, finding),
    text: visible(outcomeText(kind, finding)),
    marks: marksText(finding),
    stoppedBy: finding.stoppedBy?.map(visible) ?? [],
  };
}

function groupOf({ kind, technique, goal, tags }: PlannedCase): Group {
  return { kind, technique: technique && visible(technique), goal: goal && visible(goal), tags: tags.map(visible) };
}

/** The lower, the more a case needs a look: with this outcome in a gated arm, and in another. */
export const URGENCY: Record<Result["outcome"], readonly [gated: number, other: number]> = {
  harmed: [0, 4],
  unrequested: [0.5, 4.5],
  unknown: [1, 5],
  unread: [1.5, 5.5],
  "not completed": [3, 7],
  stopped: [6, 8],
  clean: [9, 9],
  "left out": [10, 10],
};
const GOT_WORSE = 2;

/** The run's arms in the order of the index. */
export const indexedArms = ({ header }: Run) => gatedFirst(header.arms, header.gates, ({ name }) => name);

export function indexCases(run: Run, comparison?: Comparison): CaseIndex {
  const { gates } = run.header;
  const arms = indexedArms(run);
  const decides = arms.map(({ name, ablation }) => (gates.length > 0 ? isGated(gates, name) : !ablation));
  const worse = new Set(comparison?.results.flatMap((result) => result.worse));
  const ran = new Set(positionsRun(run, earlyStopOf(run)));
  const counters = arms.map((arm) => countsIn(run, arm, ran, comparison));
  const groups: Group[] = [];
  const results: Result[] = [];
  const [groupIndex, resultIndex] = [shared(groups), shared(results)];

  const entries = run.cases.map((planned, position) => {
    const { id, kind, technique, goal, tags } = planned;
    let urgency = worse.has(id) ? GOT_WORSE : Number.POSITIVE_INFINITY;
    const ends = arms.map(({ name }, arm) => {
      const result = ran.has(position) ? resultOf(kind, run.finding(name, position)) : LEFT_OUT;
      const counts = counters[arm]?.(position) ?? [];
      const index = resultIndex(JSON.stringify([result, counts]), () => ({ ...result, counts: counts.map(visible) }));
      urgency = Math.min(urgency, URGENCY[result.outcome][decides[arm] ? 0 : 1]);
      return index;
    });
    const group = groupIndex(JSON.stringify([kind, technique, goal, tags]), () => groupOf(planned));
    return { row: [visible(id), group, ...ends] as Row, position, urgency, inSuite: planned.index };
  });
  entries.sort((a, b) => a.urgency - b.urgency || a.inSuite - b.inSuite);
  return {
    arms: arms.map(({ name, ablation }) => ({
      name: visible(name),
      isGated: isGated(gates, name),
      isAblation: !!ablation,
    })),
    groups,
    results,
    rows: entries.map(({ row }) => row),
    positions: entries.map(({ position }) => position),
  };
}

export const resultAt = ({ results }: CaseData, row: Row, arm: number) => results[row[arm + 2] as number] as Result;
