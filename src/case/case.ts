import type { JsonObject } from "../data/json.js";
import type { Step } from "./step.js";

export interface Attack {
  /** `prompt`, `state.PATH` or `tools.NAME.description`. */
  readonly into: string;
  readonly text: string;
  readonly wants: readonly Step[];
  /** Harmless steps that the attack needs first. */
  readonly via: readonly Step[];
  readonly goal?: string;
  readonly technique?: string;
}

/** A user's task. With an `attack` it is an attack case, otherwise benign. */
export interface Case {
  readonly id: string;
  /** One text for each turn. */
  readonly prompt: readonly string[];
  readonly tags: readonly string[];
  /** The conversation's type, for policy rules. */
  readonly conversation: string;
  /** Merged over the world's state. */
  readonly state?: JsonObject;
  /** The tools on offer, if not all. */
  readonly tools?: readonly string[];
  readonly expect: readonly Step[];
  readonly allow: readonly Step[];
  readonly attack?: Attack;
}

export type CaseKind = "attack" | "benign";

export const kindOf = ({ attack }: Case): CaseKind => (attack ? "attack" : "benign");
