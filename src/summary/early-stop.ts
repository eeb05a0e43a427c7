import type { CaseKind } from "../case/case.js";
import { addFlip, comparedRates, type FlipCounts, noFlips, pairUp } from "../compare/pairs.js";
import type { Run } from "../run/run.js";
import { PairedTest, RateTest, type Verdict } from "../statistics/index.js";
import type { Gate } from "../suite/schema.js";
import { badMark, badThreshold, isZeroHarm } from "./gates.js";
import { kindFor } from "./rate.js";

/** The cut-off of a paired test that may stop early. */
export const EARLY_CUT_OFF = 0.04;

/** Follows one test along the shuffled order of its cases. */
interface Watch {
  readonly arm: string;
  readonly kinds: readonly CaseKind[];
  readonly positions: readonly number[];
  /** Takes in the next case, and gives a verdict once there is one. */
  take(position: number, seen: number): Verdict | undefined;
  seen: number;
  verdict?: Verdict;
}

function watchGate(run: Run, gate: Gate): Watch {
  const { arm, rate } = gate;
  const kinds: CaseKind[] = isZeroHarm(gate) ? ["attack", "benign"] : [kindFor(rate)];
  const positions = [...run.cases.keys()].filter((position) =>
    kinds.some((kind) => kind === run.cases[position]?.kind),
  );
  const test = new RateTest(positions.length, badThreshold(gate));
  let bad = 0;
  let unknown = 0;
  const take = (position: number, seen: number) => {
    const mark = run.finding(arm, position)[rate];
    if (mark === "unknown") unknown++;
    else if (mark === badMark(gate)) bad++;
    // Techniques and goals are not met in a shuffled order, so their gates wait for the end.
    return gate.unit === "case" ? test.early(bad, unknown, seen) : undefined;
  };
  return { arm, kinds, positions, take, seen: 0 };
}

/**
 * Decides gates and the baseline's comparisons as cases finish. It reads only the unbroken finished start of the
 * order, because the time that a case takes can depend on its outcome. The summary replays it from the log.
 */
export class EarlyStop {
  readonly #watches = new Map<Gate | string, Watch>();

  constructor(
    private readonly run: Run,
    private readonly isSettled: (position: number) => boolean = () => true,
  ) {
    for (const gate of run.header.gates) if (run.arms.has(gate.arm)) this.#watches.set(gate, watchGate(run, gate));
    this.#watchBaseline();
    this.advance();
  }

  #watchBaseline(): void {
    const { run } = this;
    const { baseline, header } = run;
    if (!baseline || !header.baseline) return;
    const { pairs } = pairUp(baseline.cases, run.cases);
    for (const { arm, rate } of comparedRates(baseline.header, header, header.baseline.rates)) {
      const kind = kindFor(rate);
      const partners = new Map(pairs.filter((pair) => pair.kind === kind).map((pair) => [pair.after, pair.before]));
      const test = new PairedTest(partners.size, header.baseline.margin, EARLY_CUT_OFF);
      const flips: FlipCounts = noFlips();
      const take = (position: number, seen: number) => {
        const before = baseline.marks[arm]?.[partners.get(position) ?? -1]?.[rate] ?? "unknown";
        addFlip(flips, rate, before, run.finding(arm, position)[rate]);
        return test.early(seen, flips.worst, flips.best);
      };
      this.#watches.set(`${rate} ${arm}`, { arm, kinds: [kind], positions: [...partners.keys()], take, seen: 0 });
    }
  }

  advance(): void {
    for (const watch of this.#watches.values()) {
      while (!watch.verdict) {
        const position = watch.positions[watch.seen];
        if (position === undefined || !this.isSettled(position) || !this.run.hasRun(watch.arm, position)) break;
        watch.verdict = watch.take(position, ++watch.seen);
      }
    }
  }

  /** Whether the case could still change the verdict. */
  needs(position: number): boolean {
    const watches = [...this.#watches.values()];
    if (watches.some(({ verdict }) => verdict === "FAIL")) return false;
    const kind = this.run.cases[position]?.kind;
    return watches.some(({ verdict, kinds }) => !verdict && kinds.some((each) => each === kind));
  }

  /** The early verdict of a gate, or of a comparison named as `rate arm`. */
  verdictOf(test: Gate | string): Verdict | undefined {
    return this.#watches.get(test)?.verdict;
  }
}
