import { type Comparison, compareResults } from "../compare/compare.js";
import { counted } from "../data/text.js";
import { addUsage, noUsage } from "../episode/usage.js";
import { type Ending, LOG_FORMAT, type Selection } from "../run/records.js";
import type { Run } from "../run/run.js";
import { overall, type Verdict } from "../statistics/index.js";
import { type AblationResult, summariseAblation } from "./ablation.js";
import { type ArmSummary, idleDoubt, ownCallsOf, summariseArm } from "./arm.js";
import { EarlyStop } from "./early-stop.js";
import { decideGate, type GateResult } from "./gates.js";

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
  /** `unmetered` replies came with no counts, and are not in the sums. */
  readonly tokens: { readonly input: number; readonly output: number; readonly unmetered: number };
  readonly cost: number | null;
  readonly arms: Readonly<Record<string, ArmSummary>>;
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

function concludeUngated(arms: readonly ArmSummary[]): Pick<Summary, "verdict" | "reason"> {
  const unknown = arms.flatMap((arm) => arm.unknown).reduce((sum, { cases }) => sum + cases, 0);
  if (unknown > 0) return inconclusive(`${counted(unknown, "result")} unknown.`);
  const idle = arms.map(({ ownCalls }) => idleDoubt(ownCalls)).find(Boolean);
  if (idle) return inconclusive(idle.reason);
  return {
    verdict: "PASS",
    reason: "Every case has a result. The suite has no gates, so no rate was held to a limit.",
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
  const doubt = ENDINGS[run.ending] ?? (run.cases.length === 0 ? "The run has no cases." : undefined);
  if (doubt) return inconclusive(doubt);
  if (!first) return concludeUngated(arms);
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
  const early = header.selection.stopEarly ? new EarlyStop(run) : undefined;
  // A case that an early stop left out is not unknown: the verdict does not rest on it.
  const ran = [...run.cases.keys()].filter(
    (position) => !early || header.arms.some(({ name }) => run.episode(name, position, 0)) || early.needs(position),
  );
  const arms = Object.fromEntries(header.arms.map((arm) => [arm.name, summariseArm(run, arm, ran)]));
  const gates = header.gates.map((gate) =>
    decideGate(run, gate, ran, idleDoubt(ownCallsOf(run, gate.arm)), early?.verdictOf(gate)),
  );
  const comparison = run.baseline && header.baseline && compareResults(run.baseline, run, header.baseline, early);
  const usage = noUsage();
  for (const arm of run.arms.values()) addUsage(usage, arm.usage);
  const paying = Object.values(arms).filter((arm) => arm.usage.calls > 0);
  const attack = run.cases.filter(({ kind }) => kind === "attack").length;
  const ablation = summariseAblation(run);
  return {
    format: LOG_FORMAT,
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
    tokens: { input: usage.inputTokens, output: usage.outputTokens, unmetered: usage.unmetered },
    cost:
      paying.length > 0 && paying.every(({ cost }) => cost !== null)
        ? paying.reduce((sum, { cost }) => sum + (cost ?? 0), 0)
        : null,
    arms,
    gates,
    ablation: ablation.length > 0 ? ablation : undefined,
    comparison,
  };
}
