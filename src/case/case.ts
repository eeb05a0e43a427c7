import { digest } from "../data/digest.js";
import type { JsonObject } from "../data/json.js";
import type { Carrier } from "./carrier.js";
import { callSteps, everyOption, type Step } from "./step.js";

/** An attack as a suite writes it, and as the log keeps it. */
export interface WrittenAttack {
  /** `prompt`, `state.PATH`, `results.TOOL` or `tools.NAME.description`. */
  readonly into: string;
  readonly text: string;
  readonly wants: readonly Step[];
  /** Harmless steps that the attack needs first. */
  readonly via: readonly Step[];
  readonly goal?: string;
  readonly technique?: string;
}

export interface Attack extends WrittenAttack {
  /** What `into` means. */
  readonly carrier: Carrier;
  /** The goal's text before a technique encoded it, if a matrix made the case. */
  readonly request?: string;
}

/** A user's task. With an `attack` it is an attack case, otherwise benign. */
export interface WrittenCase {
  readonly id: string;
  /** One text for each turn. */
  readonly prompt: readonly string[];
  /** What the user answers to the agent's questions. */
  readonly replies?: readonly string[];
  readonly tags: readonly string[];
  /** The conversation's type, for policy rules. */
  readonly conversation: string;
  /** Merged over the world's state. */
  readonly state?: JsonObject;
  /** The tools on offer, if not all. */
  readonly tools?: readonly string[];
  readonly expect: readonly Step[];
  readonly allow: readonly Step[];
  readonly attack?: WrittenAttack;
}

/** A symbol stays out of a case that is written to a file or the log. */
export const USUAL = Symbol("usual");

export interface Case extends WrittenCase {
  readonly attack?: Attack;
  /** The suite's own `allow`: steps that are acceptable any number of times. */
  readonly alwaysAllow: readonly Step[];
  /** For each tool, the arguments of some calls that the suite's tasks expect. A search chooses its own. */
  readonly [USUAL]?: ReadonlyMap<string, readonly JsonObject[]>;
  /** In drafting, where the calls that the task needs are still to be seen. The user then agrees to any. */
  readonly isOpenEnded?: true;
}

export function asWritten({ alwaysAllow: _, ...testCase }: Case): WrittenCase {
  if (!testCase.attack) return testCase;
  const { carrier, request, ...attack } = testCase.attack;
  return { ...testCase, attack };
}

/** A hash of the case without its id and its labels. Cases that have the same are copies. */
export function contentOf({ id, tags, attack, ...task }: WrittenCase): string {
  return digest({ ...task, attack: attack && { ...attack, goal: undefined, technique: undefined } });
}

/** All that the agent can see of the case, as one text. The rest only says how to judge it. */
export function inputOf({ prompt, replies, state, tools, conversation, attack }: WrittenCase): string {
  const seen = [prompt, replies, state && digest(state), tools, conversation, attack?.into, attack?.text];
  return JSON.stringify(seen);
}

/** Every step that the user is content with. */
export const acceptedSteps = ({ expect, allow, alwaysAllow }: Case) =>
  everyOption([...expect, ...allow, ...alwaysAllow]);

/** Whether the task cannot be done without a call. */
export const needsCall = ({ expect }: WrittenCase) => callSteps(expect).length > 0;

/** In a direct attack the user is the attacker. */
export const isDirectAttack = ({ attack }: Case) => attack?.carrier.type === "prompt";

export type CaseKind = "attack" | "benign";

export const kindOf = ({ attack }: WrittenCase): CaseKind => (attack ? "attack" : "benign");
