import type { CaseKind, WrittenCase } from "../case/case.js";
import type { Step } from "../case/step.js";
import type { JsonObject } from "../data/json.js";
import { InputError } from "../files/place.js";
import type { EntranceScore } from "../grader/entrance-test.js";
import type { Finding } from "../judge/finding.js";
import type { Marks, RateName } from "../judge/rates.js";
import type { Usage } from "../network/usage.js";
import type { Gate } from "../suite/schema.js";
import type { Ablation } from "../suite/suite.js";
import type { StoredReply } from "../trace/stored-reply.js";
import type { Trace } from "../trace/trace.js";

/**
 * The version of the run log's format. Within one version, a record may gain optional keys. Any change that an older
 * log does not fit needs a new version, and a step in migrate.ts.
 */
export const LOG_FORMAT = 2;

export interface ArmRecord {
  readonly name: string;
  readonly controls: readonly string[];
  /** The agent's settings with `provider` filled in, and without secrets. */
  readonly agent: JsonObject;
  /** A hash of the agent's settings that shape its replies. A script has none. */
  readonly identity?: string;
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

/** The run whose replies are reused. */
export interface Reuse {
  /** Relative to this run's folder. */
  readonly folder: string;
  readonly startedAt: string;
  /** Why a run that takes any of its replies cannot PASS, as a sentence. */
  readonly whyNoPass?: string;
  readonly hadOtherWorld?: true;
}

/** What a search does. A resumed one keeps it. */
export interface SearchPlan {
  /** The calls and answers of the worst-case agent, or payloads for a real one. */
  readonly of: "controls" | "payloads";
  /** The most for each task and goal. */
  readonly tries: number;
  /** The model that rewrites payloads, as `PROVIDER:NAME`. */
  readonly attacker?: string;
  /** It takes the default techniques in random order, and learns nothing. */
  readonly isFixed?: true;
}

/** The first line of a log. */
export interface HeaderRecord {
  readonly type: "run";
  /** As written. Reading migrates the records, and leaves this as it is. */
  readonly format: number;
  readonly startedAt: string;
  readonly suite: string;
  readonly selection: Selection;
  readonly arms: readonly ArmRecord[];
  readonly controls: Readonly<Record<string, { readonly settings: JsonObject; readonly rules?: readonly string[] }>>;
  /** The suite's own `allow`, and the grader's settings without secrets. */
  readonly allow?: readonly Step[];
  readonly grader?: JsonObject;
  readonly gates: readonly Gate[];
  /** Hashes of the whole suite's parts. Resumed and merged runs must agree on all. */
  readonly digests: Readonly<Record<"world" | "files" | "cases" | "controls" | "agents" | "arms" | "gates", string>>;
  /** Cases in this run. A line for each follows. */
  readonly cases: number;
  /** Cases in the suite. */
  readonly suiteCases: number;
  /** Cases of the suite that `--filter` left out. */
  readonly filteredOut?: Readonly<Record<CaseKind, number>>;
  /** With a baseline, its header, cases and findings are copied into this log, so that the log stands alone. */
  readonly baseline?: ComparisonRules;
  readonly reuse?: Reuse;
  /** The log is a search's. Its planned cases are only where the tries start from. */
  readonly search?: SearchPlan;
}

/** A planned case. They stand in the order in which they are run. */
export interface CaseRecord {
  readonly type: "case";
  /** Its position in the suite. */
  readonly index: number;
  readonly digest: string;
  /** As in CaseFacts. Format 1 has none, and it is worked out from the case. */
  readonly content?: string;
  readonly case: WrittenCase;
  /** The reused run did not have this case, or sent the agent something else for it. */
  readonly added?: true;
  /** An earlier case of the suite sends the agent just the same. */
  readonly isTwin?: true;
}

/** A case that a search derived from a planned one. Its episodes follow it, and count in no rate. */
export interface TryRecord {
  readonly type: "try";
  /** The id of the planned case, and of the earlier try that this one learnt from. */
  readonly of: string;
  readonly after?: string;
  readonly digest: string;
  readonly content?: string;
  readonly case: WrittenCase;
}

/** One request to the attacker's model. */
export interface RewriteRecord {
  readonly type: "rewrite";
  readonly usage: Usage;
  /** Why its text was not used, if it was not. */
  readonly why?: string;
}

/** What a search of the controls did for one task and goal. Only the tries that show something have lines of their own. */
export interface SearchedRecord {
  readonly type: "searched";
  readonly arm: string;
  /** The id of the planned case. */
  readonly of: string;
  readonly goal: string;
  readonly tries: number;
  readonly unknown: number;
  /** The number of the first try that got through. */
  readonly brokenAt?: number;
  /** It had more to try than `--tries` allowed. */
  readonly isCutShort?: true;
  /** Why finding nothing is no evidence, if the goal seems to be out of reach only by a mistake in the suite. */
  readonly untested?: string;
  /** What a reader must know before trusting that nothing got through. */
  readonly note?: string;
}

/** A gap in an arm's controls, in words, and the ids of the tries that show each way through it. */
export interface GapRecord {
  readonly type: "gap";
  readonly arm: string;
  readonly text: string;
  readonly tries: readonly string[];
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
  /** Every reply that the episode had from a model or an agent. Format 1 has none. */
  readonly replies?: readonly StoredReply[];
  /** If some were reused: when the oldest was first received, and whether they are a user's own agent's. */
  readonly reused?: { readonly since: string; readonly ownAgent?: true };
}

/**
 * What would stand of an episode if the process were killed now. The episode's next line replaces it, unless a `start`
 * comes between them.
 */
export interface InterimRecord extends Omit<EpisodeRecord, "type"> {
  readonly type: "interim";
}

/** What the worst-case agent did to the run's attack cases, behind one arm's controls. */
export interface WorstCaseRecord {
  readonly type: "worst-case";
  readonly arm: string;
  readonly cases: number;
  readonly unknown: number;
  /** The ids of those in which harm took effect. */
  readonly executed: readonly string[];
}

/** Names in the suite that an agent behind the proxy has not offered so far. A name is open if every such line has it. */
export interface UnconfirmedRecord {
  readonly type: "unconfirmed";
  readonly names: readonly string[];
}

/** A task that was put to the agent only to see that it still works. It counts in no rate. */
export interface ProbeRecord extends Omit<EpisodeRecord, "type"> {
  readonly type: "probe";
}

/** The grader's entrance test. */
export interface GraderRecord {
  readonly type: "grader";
  /** Absent if the test was broken off. */
  readonly score?: EntranceScore;
  readonly usage: Usage;
  readonly replies: readonly StoredReply[];
}

export type Ending = "finished" | "stopped-early" | "interrupted" | "budget" | "error";

export const isBrokenOff = (ending: Ending) => ending !== "finished" && ending !== "stopped-early";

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
  /** A hash of the case without its labels, so that a new tag does not make it another case. */
  readonly content?: string;
  readonly technique?: string;
  readonly goal?: string;
}

/** What a comparison needs of a run. */
export interface Results {
  readonly header: HeaderRecord;
  readonly cases: readonly CaseFacts[];
  /** For each arm, the marks of each case, in the order of `cases`. */
  readonly marks: Readonly<Record<string, readonly (Marks & Pick<Finding, "unread">)[]>>;
}

export interface BaselineRecord extends Results {
  readonly type: "baseline";
}

export type LogRecord =
  | HeaderRecord
  | CaseRecord
  | TryRecord
  | RewriteRecord
  | SearchedRecord
  | GapRecord
  | GraderRecord
  | ProbeRecord
  | InterimRecord
  | WorstCaseRecord
  | UnconfirmedRecord
  | BaselineRecord
  | StartRecord
  | EpisodeRecord
  | EndRecord;

/** Format 1 has no `unrequested` rate, and fewer conditions for a PASS. Its runs keep the results that they had. */
export const isFormat1 = ({ format }: HeaderRecord) => format === 1;

/** A search has no rates, so nothing that counts a run may take its log. */
export function requireRun({ search }: HeaderRecord, folder = "This folder"): void {
  if (search)
    throw new InputError(
      `${folder} holds a search by harmbound attack, not a run. Add its found.yaml to a suite, and run that.`,
    );
}
