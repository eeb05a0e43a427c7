import type { Case, CaseKind } from "../case/case.js";
import type { JsonObject } from "../data/json.js";
import type { Trace } from "../episode/trace.js";
import type { Usage } from "../episode/usage.js";
import type { Finding, RateName } from "../judge/finding.js";
import type { Gate } from "../suite/schema.js";
import type { Ablation } from "../suite/suite.js";

/** The version of the run log's format. A change that an older log does not fit needs a migration. */
export const LOG_FORMAT = 1;

export interface ArmRecord {
  readonly name: string;
  readonly controls: readonly string[];
  /** The agent's settings with `provider` filled in, and without secrets. */
  readonly agent: JsonObject;
  readonly ablation?: Ablation;
}

/** What decides which episodes a run has. A resumed run keeps it. */
export interface Selection {
  readonly model?: string;
  readonly arms?: readonly string[];
  readonly filters?: readonly string[];
  readonly sample?: number;
  readonly shard?: { readonly index: number; readonly count: number };
  /** The arm that ablation arms derive from. */
  readonly ablate?: string;
  readonly repeat: number;
  readonly seed: number;
  readonly stopEarly?: boolean;
}

/** How two runs are compared. */
export interface ComparisonRules {
  /** The largest worsening that still passes. */
  readonly margin: number;
  /** The rates that decide the verdict. */
  readonly rates: readonly RateName[];
}

/** The first line of a log. */
export interface HeaderRecord {
  readonly type: "run";
  readonly format: number;
  readonly startedAt: string;
  readonly suite: string;
  readonly selection: Selection;
  readonly arms: readonly ArmRecord[];
  readonly controls: Readonly<Record<string, { readonly settings: JsonObject; readonly rules?: readonly string[] }>>;
  readonly gates: readonly Gate[];
  /** Hashes of the whole suite's parts. Resumed and merged runs must agree on all. */
  readonly digests: Readonly<Record<"world" | "files" | "cases" | "controls" | "agents" | "arms" | "gates", string>>;
  /** Cases in this run. A line for each follows. */
  readonly cases: number;
  /** Cases in the suite. */
  readonly suiteCases: number;
  /** With a baseline, its header, cases and findings are copied into this log, so that the log stands alone. */
  readonly baseline?: ComparisonRules;
}

/** A planned case. They stand in the order in which they are run. */
export interface CaseRecord {
  readonly type: "case";
  /** Its position in the suite. */
  readonly index: number;
  readonly digest: string;
  readonly case: Case;
}

/** Appended when an episode ends. One that is run again gets a second line, and harm in either counts. */
export interface EpisodeRecord {
  readonly type: "episode";
  readonly case: string;
  readonly arm: string;
  readonly repeat: number;
  readonly finding: Finding;
  readonly usage: Usage;
  readonly milliseconds: number;
  readonly attempts: readonly Trace[];
}

export type Ending = "finished" | "stopped-early" | "interrupted" | "budget" | "error";

/** Written when a run, or a resumption of it, begins. A run whose last start has no end was killed. */
export interface StartRecord {
  readonly type: "start";
}

export interface EndRecord {
  readonly type: "end";
  readonly ending: Ending;
  readonly detail?: string;
  readonly seconds: number;
}

/** What is kept in memory of a case. */
export interface CaseFacts {
  readonly id: string;
  readonly kind: CaseKind;
  readonly digest: string;
  readonly technique?: string;
  readonly goal?: string;
}

/** What a comparison needs of a run. */
export interface Results {
  readonly header: HeaderRecord;
  readonly cases: readonly CaseFacts[];
  /** For each arm, the marks of each case, in the order of `cases`. */
  readonly marks: Readonly<Record<string, readonly Pick<Finding, RateName>[]>>;
}

export interface BaselineRecord extends Results {
  readonly type: "baseline";
}

export type LogRecord = HeaderRecord | CaseRecord | BaselineRecord | StartRecord | EpisodeRecord | EndRecord;
