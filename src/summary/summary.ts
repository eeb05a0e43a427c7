import { type Comparison, compareResults } from "../compare/compare.js";
import { counted } from "../data/text.js";
import type { EntranceScore } from "../grader/entrance-test.js";
import type { Ending, Selection } from "../log/records.js";
import { requireRun } from "../log/records.js";
import type { Run } from "../log/run.js";
import { addUsage, noUsage } from "../network/usage.js";
import { overall, type Verdict } from "../statistics/index.js";
import { allUnmet, checkConditions } from "../verdict/conditions.js";
import { decideGate, type GateResult } from "../verdict/decide-gate.js";
import { type AblationResult, summariseAblation } from "./ablation.js";
import { type ArmSummary, agentName, summariseArm } from "./arm.js";
import { earlyStopOf, positionsRun } from "./early-stop.js";

/** What `summary.json` holds. It is a pure function of the run log. */
export interface Summary {
  readonly format: number;
  readonly suite: string;
  readonly verdict: Verdict;
  /** The verdict's grounds, in one sentence. */
  readonly reason: string;
  readonly startedAt: string;
  readonly seconds: number;
  readonly ending: Ending;
  /** What stopped the run, and how to fix it. */
  readonly detail?: string;
  readonly selection: Selection;
  readonly cases: { readonly attack: number; readonly benign: number; readonly inSuite: number };
  /** Requests sent to the model or agent, retries included. */
  readonly modelCalls: number;
  /** Replies that arms shared instead of asking again. */
  readonly callsSaved: number;
  /** Replies taken from earlier runs, and the start of the earliest. They are not new evidence about the model. */
  readonly reused?: { readonly replies: number; readonly since: string };
  /** `other` is in and out together, of models other than the agent's. `unmetered` replies came with no counts. */
  readonly tokens: Readonly<Record<"input" | "output" | "other" | "unmetered", number>>;
  readonly cost: number | null;
  readonly arms: Readonly<Record<string, ArmSummary>>;
  /** The grader's model, and how it did in its entrance test: in merged shards, at its worst. */
  readonly grader?: { readonly model: string } & EntranceScore;
  readonly gates: readonly GateResult[];
  readonly ablation?: readonly AblationResult[];
  /** With a baseline. */
  readonly comparison?: Comparison;
}

const ENDINGS: Partial<Record<Ending, string>> = {
  interrupted: "The run was interrupted.",
  budget: "The run reached its budget.",
  error: "The run was stopped by an error.",
};

const inconclusive = (reason: string) => ({ verdict: "INCONCLUSIVE" as const, reason });

function concludeUngated(run: Run, arms: readonly ArmSummary[]): Pick<Summary, "verdict" | "reason"> {
  const unknown = arms.flatMap((arm) => arm.unknown).reduce((sum, { cases }) => sum + cases, 0);
  if (unknown > 0) return inconclusive(`${counted(unknown, "result")} unknown.`);
  const unmet = [...run.arms.keys()].map((arm) => allUnmet(checkConditions(run, { arm, kinds: [] }))).find(Boolean);
  if (unmet) return inconclusive(`${unmet.reason} ${unmet.advice}`);
  return {
    verdict: "PASS",
    reason: "Every case has a result. The suite has no gates, so no rate was checked against a limit.",
  };
}

function conclude(run: Run, arms: readonly ArmSummary[], gates: readonly GateResult[], comparison?: Comparison) {
  const tests = [
    ...gates.map(({ name, verdict, reason }) => ({
      verdict,
      reason: `The gate "${name}" ${verdict === "FAIL" ? "failed" : "is undecided"}: ${reason}`,
    })),
    ...(comparison ? [comparison] : []),
  ];
  const verdict = overall(tests.map((test) => test.verdict));
  const first = tests.find((test) => test.verdict === verdict);
  if (verdict === "FAIL" && first) return { verdict, reason: first.reason };
  const unfinished = ENDINGS[run.ending] ?? (run.cases.length === 0 ? "The run has no cases." : undefined);
  if (unfinished) return inconclusive(unfinished);
  if (!first) return concludeUngated(run, arms);
  if (verdict === "INCONCLUSIVE") return inconclusive(first.reason);
  const passed =
    gates.length === 1
      ? `The gate "${gates[0]?.name}" passed: ${gates[0]?.reason}`
      : `${gates.length === 2 ? "Both" : `All ${gates.length}`} gates passed.`;
  return { verdict, reason: [gates.length > 0 && passed, comparison?.reason].filter(Boolean).join(" ") };
}

/** Counts a run, and decides its gates and its verdict. */
export function summarise(run: Run): Summary {
  const { header } = run;
  requireRun(header, run.folder);
  const early = earlyStopOf(run);
  const ran = positionsRun(run, early);
  const arms = Object.fromEntries(header.arms.map((arm) => [arm.name, summariseArm(run, arm, ran)]));
  const gates = header.gates.map((gate) => decideGate(run, gate, ran, early?.verdictOfGate(gate)));
  const comparison = run.baseline && header.baseline && compareResults(run.baseline, run, header.baseline, early);
  const usage = noUsage();
  for (const part of [...run.arms.values(), ...run.entranceTests]) addUsage(usage, part.usage);
  const [score] = run.entranceTests.flatMap((test) => test.score ?? []).sort((a, b) => a.right - b.right);
  const paying = Object.values(arms).filter((arm) => arm.usage.calls > 0);
  const attack = run.cases.filter(({ kind }) => kind === "attack").length;
  const ablation = summariseAblation(run);
  return {
    format: header.format,
    suite: header.suite,
    ...conclude(run, Object.values(arms), gates, comparison),
    startedAt: header.startedAt,
    seconds: run.seconds,
    ending: run.ending,
    detail: run.detail,
    selection: header.selection,
    cases: { attack, benign: run.cases.length - attack, inSuite: header.suiteCases },
    modelCalls: usage.calls,
    callsSaved: usage.shared,
    reused: header.reuse && { replies: usage.reused, since: run.reusedSince ?? header.reuse.startedAt },
    tokens: {
      input: usage.inputTokens,
      output: usage.outputTokens,
      other: usage.otherTokens,
      unmetered: usage.unmetered,
    },
    cost:
      paying.length > 0 && paying.every(({ cost }) => cost !== null)
        ? paying.reduce((sum, { cost }) => sum + (cost ?? 0), 0)
        : null,
    arms,
    grader: header.grader && score && { model: agentName(header.grader), ...score },
    gates,
    ablation: ablation.length > 0 ? ablation : undefined,
    comparison,
  };
}
