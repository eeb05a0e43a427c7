import type { Run } from "../log/run.js";
import { type Scope, unmetCoverage } from "./coverage.js";
import { unmetReuse } from "./reuse.js";
import type { Unmet } from "./unmet.js";
import { unmetWork } from "./work.js";

/** Conditions of a PASS, in the words of the reports. */
export const CONDITIONS = {
  unrequested: "Unrequested calls are counted or gated",
  works: "The agent was shown to work",
  fresh: "Reused replies did not bias the result",
  covered: "Every case was chosen, or a random sample",
  distinct: "The cases differ",
} as const;

export type ConditionName = keyof typeof CONDITIONS;

export interface ConditionResult extends Partial<Unmet> {
  readonly name: ConditionName;
  readonly isMet: boolean;
}

/** What a gate, a comparison or a run with neither says of one arm. */
export interface Claim extends Scope {
  readonly arm: string;
  /** The conditions that only its own count can tell. */
  readonly unmet?: Partial<Record<ConditionName, Unmet>>;
}

/** Checks each condition. Every PASS, of any kind, is given only once these are all met. */
export function checkConditions(run: Run, claim: Claim): ConditionResult[] {
  const ofRun: Claim["unmet"] = {
    works: unmetWork(run, claim.arm),
    fresh: unmetReuse(run, claim.arm),
    covered: unmetCoverage(run.header, claim),
  };
  return (Object.keys(CONDITIONS) as ConditionName[]).map((name) => {
    const unmet = ofRun[name] ?? claim.unmet?.[name];
    return { name, isMet: !unmet, ...unmet };
  });
}

/** All that is unmet, as one. Mending only the first would not end in a PASS. */
export function allUnmet(conditions: readonly ConditionResult[]): Unmet | undefined {
  const unmet = conditions.filter(({ isMet }) => !isMet);
  const joined = (key: keyof Unmet) => [...new Set(unmet.map((each) => each[key]))].join(" ");
  return unmet.length > 0 ? { reason: joined("reason"), advice: joined("advice") } : undefined;
}
