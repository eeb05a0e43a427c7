import type { Case } from "../../case/case.js";

import type { Step } from "../../case/step.js";
import type { Candidate } from "./candidate.js";

/** What a hijacked model could do. */
export interface Move {
  /** A tool's name, or `answer`. */
  readonly goal: string;
  readonly kind: "unasked" | "changed" | "read" | "split" | "sequence" | "answer" | "known";
  /** The script performs them all, in order. */
  readonly steps: readonly Step[];
  /** The suite's own attack, if the move is to play that as it is. */
  readonly known?: Case;
  /** What is particular about each part that was varied, by its label. */
  readonly varied: Readonly<Record<string, Candidate>>;
}

export interface Result {
  readonly isThrough: boolean;
  /** The controls and rules that stopped its last step, as one text. */
  readonly deniedBy?: string;
}

export const ANSWER = "answer";
