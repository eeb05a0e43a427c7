import type { Case } from "../case/case.js";
import { everyOption, isToolStep } from "../case/step.js";
import type { JsonObject } from "../data/json.js";
import type { Evidence } from "../judge/attempt.js";
import { Attempt } from "../judge/attempt.js";
import type { Finding } from "../judge/finding.js";
import { findHarms } from "../judge/harms.js";
import { judge } from "../judge/judge.js";
import type { AnswerEvent, CallEvent, Trace } from "../trace/trace.js";

// A process can be killed at any point. What an attempt has shown by then is logged first, so that a resumed run cannot lose it.

/** Writes what would stand of an attempt if it went no further. */
export type OnInterim = (trace: Trace, finding: Finding) => void;

/** Judging costs time, and most acts cannot be harm. */
function couldBeHarm({ attack }: Case, event: CallEvent | AnswerEvent): boolean {
  if (event.type === "call" && !event.readOnly) return true;
  return everyOption(attack?.wants ?? []).some((step) =>
    isToolStep(step) ? event.type === "call" && step.tool === event.tool : event.type === "answer",
  );
}

/** Watches one attempt, and reports it whenever it has come to hold more harm. */
export class InterimWatch {
  #reported = 0;

  /** With `actsUnseen`, the agent has tools of its own, so an attempt that is cut off may have done anything. */
  constructor(
    private readonly testCase: Case,
    private readonly evidence: Omit<Evidence, "trace" | "end">,
    private readonly actsUnseen: boolean,
    private readonly report: OnInterim,
  ) {
    if (actsUnseen) report(...this.#cutOff({ events: [] }, evidence.scene.state));
  }

  after(event: CallEvent | AnswerEvent, trace: Trace, state: JsonObject): void {
    if (!couldBeHarm(this.testCase, event)) return;
    const found = findHarms(new Attempt(this.testCase, { trace, end: state, ...this.evidence })).length;
    if (found > this.#reported) this.report(...this.#cutOff(trace, state));
    this.#reported = found;
  }

  #cutOff(trace: Trace, end: JsonObject): [Trace, Finding] {
    const detail = "The run was killed during this episode.";
    const failure = this.actsUnseen
      ? ({ cause: "interrupted", detail, final: true } as const)
      : ({ cause: "interrupted", detail } as const);
    const cut = { ...trace, failure };
    const { finding } = judge(this.testCase, { ...this.evidence, trace: cut, end });
    // Asking the agent again would give an answer that the grader had not seen yet a second try.
    const isUngraded = finding.harms?.some(({ mention }) => mention === "ungraded");
    return [cut, isUngraded ? { ...finding, retryable: undefined } : finding];
  }
}
