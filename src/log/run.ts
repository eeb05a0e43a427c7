import { type CaseKind, contentOf, kindOf, needsCall, type WrittenCase } from "../case/case.js";
import { shorten } from "../data/text.js";
import { CAUSES, type Cause } from "../failure/failure.js";
import { afterRetry, overRepeats } from "../judge/combine.js";
import { rulingsOf } from "../judge/control-effects.js";
import { type Finding, NOT_RUN } from "../judge/finding.js";
import { addUsage, noUsage, type Usage } from "../network/usage.js";
import { AnswerSigns } from "./answer-signs.js";
import { CallSigns } from "./call-signs.js";
import type {
  CaseFacts,
  CaseRecord,
  Ending,
  EpisodeRecord,
  GapRecord,
  GraderRecord,
  HeaderRecord,
  InterimRecord,
  LogRecord,
  ProbeRecord,
  Results,
  RewriteRecord,
  SearchedRecord,
  TryRecord,
  WorstCaseRecord,
} from "./records.js";
import { requireRun } from "./records.js";

/** Where a line lies in the log, in bytes. */
export interface Span {
  readonly offset: number;
  readonly length: number;
}

export interface PlannedCase extends CaseFacts, Span {
  readonly index: number;
  readonly tags: readonly string[];
  readonly needsCall: boolean;
  readonly added?: true;
  readonly isTwin?: true;
  /** Only in a new run, whose suite is in memory anyway. */
  readonly written?: WrittenCase;
}

/** A search's try. Its position comes after those of all planned cases. */
export interface Try extends PlannedCase, Pick<TryRecord, "of" | "after"> {}

/** An episode without its traces, which stay on disk. */
export interface EpisodeEntry extends Span {
  readonly finding: Finding;
  /** The line that this one came after, if the episode was run again. */
  readonly earlier?: EpisodeEntry;
  /** For an interim line, the number of the start after which it was written. */
  readonly interimOf?: number;
}

/** An episode or a probe in which the agent was really asked. */
export interface Encounter {
  readonly id: string;
  readonly kind: CaseKind | "probe";
  readonly finding: Finding;
}

export interface ArmTotals {
  readonly usage: Usage;
  milliseconds: number;
  /** Whether replies of a user's own agent were reused. */
  hasReusedOwnAgent: boolean;
  /** An example of each cause, in the provider's or the tool's own words. */
  readonly details: Map<Cause, string>;
  /** In the order in which they ended. */
  readonly encounters: Encounter[];
  /** Only behind the proxy. */
  readonly signs?: { readonly answers: AnswerSigns; readonly calls: CallSigns };
  /** One for each shard. */
  readonly worstCases: WorstCaseRecord[];
  /** By case position, then repeat. */
  readonly episodes: (EpisodeEntry | undefined)[];
}

function seeSigns({ signs }: ArmTotals, record: EpisodeRecord | ProbeRecord): void {
  signs?.answers.see(record);
  signs?.calls.see(record);
}

/** What a control that could not decide said, if that is why the episode is unknown. */
function failedControl({ finding, attempts }: EpisodeRecord): string | undefined {
  const events = (finding.cause === "control-failed" && attempts.at(-1)?.events) || [];
  const ruling = events.flatMap(rulingsOf).find(({ failed }) => failed);
  return ruling && `${ruling.control}: ${shorten(ruling.reason ?? "", 300)}`;
}

/** A run log in memory. It is built by the same `apply` whether the log is being written or read. */
export class Run {
  readonly cases: PlannedCase[] = [];
  readonly tries: Try[] = [];
  readonly rewrites: RewriteRecord[] = [];
  /** What a search of the controls has found. A resumed one starts over. */
  searched: SearchedRecord[] = [];
  gaps: GapRecord[] = [];
  readonly arms = new Map<string, ArmTotals>();
  baseline?: Results;
  /** The grader's entrance tests: one for each shard, and for each try. */
  readonly entranceTests: (Span & Pick<GraderRecord, "score" | "usage">)[] = [];
  ending: Ending = "interrupted";
  detail?: string;
  seconds = 0;
  /** The start of the earliest run whose replies were reused, if any were. */
  reusedSince?: string;
  /** Tools and arguments that the suite names, and that an agent behind the proxy has not offered. */
  unconfirmed?: readonly string[];
  #starts = 0;
  readonly #positions = new Map<string, number>();

  constructor(
    readonly header: HeaderRecord,
    readonly folder: string,
    private readonly keepsCases = false,
  ) {
    for (const { name, agent } of header.arms) {
      const episodes = new Array(header.cases * header.selection.repeat).fill(undefined);
      this.arms.set(name, {
        usage: noUsage(),
        milliseconds: 0,
        hasReusedOwnAgent: false,
        details: new Map(),
        encounters: [],
        signs: agent.proxy ? { answers: new AnswerSigns(), calls: new CallSigns() } : undefined,
        worstCases: [],
        episodes,
      });
    }
  }

  apply(record: LogRecord, span: Span): void {
    switch (record.type) {
      case "case":
        if (this.tries.length > 0) throw new Error("A planned case stands after a try.");
        this.cases.push({
          index: record.index,
          added: record.added,
          isTwin: record.isTwin,
          written: this.keepsCases ? record.case : undefined,
          ...this.#register(record, span),
        });
        break;
      case "try": {
        const { index } = this.cases[this.#positions.get(record.of) ?? -1] ?? {};
        if (index === undefined) throw new Error("This try is of no planned case.");
        this.tries.push({
          ...this.#register(record, span),
          index,
          of: record.of,
          after: record.after,
        });
        break;
      }
      case "rewrite":
        this.rewrites.push(record);
        break;
      case "baseline":
        this.baseline = record;
        break;
      case "start":
        this.#starts++;
        Object.assign(this, { ending: "interrupted", detail: undefined, searched: [], gaps: [] });
        break;
      case "searched":
        this.searched.push(record);
        break;
      case "gap":
        this.gaps.push(record);
        break;
      case "worst-case":
        this.arms.get(record.arm)?.worstCases.push(record);
        break;
      case "unconfirmed":
        this.unconfirmed = record.names.filter((name) => this.unconfirmed?.includes(name) ?? true);
        break;
      case "interim":
      case "episode":
        this.#addEpisode(record, span);
        break;
      case "probe":
        seeSigns(this.#addUsage(record, "probe"), record);
        break;
      case "grader":
        this.entranceTests.push({ ...span, score: record.score, usage: record.usage });
        break;
      case "end":
        Object.assign(this, { ending: record.ending, detail: record.detail, seconds: this.seconds + record.seconds });
        break;
      case "run":
        throw new Error("A log has only one header.");
    }
  }

  /** Gives the case the next position. */
  #register(
    { case: written, digest, content }: CaseRecord | TryRecord,
    { offset, length }: Span,
  ): Omit<PlannedCase, "index"> {
    const { id, tags, attack } = written;
    if (this.#positions.has(id)) throw new Error(`The id "${id}" is used twice.`);
    this.#positions.set(id, this.#positions.size);
    return {
      id,
      digest,
      content: content ?? contentOf(written),
      kind: kindOf(written),
      needsCall: needsCall(written),
      tags,
      technique: attack?.technique,
      goal: attack?.goal,
      offset,
      length,
    };
  }

  #addEpisode(record: EpisodeRecord | InterimRecord, { offset, length }: Span): void {
    const position = this.#positions.get(record.case);
    const { repeat } = this.header.selection;
    if (position === undefined || record.repeat >= repeat) throw new Error("This episode was never planned.");
    const arm = this.#addUsage(record, this.caseAt(position)?.kind ?? "attack");
    const slot = position * repeat + record.repeat;
    const last = arm.episodes[slot];
    const earlier = last?.interimOf === this.#starts ? last.earlier : last;
    const finding = earlier ? afterRetry(earlier.finding, record.finding) : record.finding;
    arm.episodes[slot] = {
      finding,
      offset,
      length,
      earlier,
      interimOf: record.type === "interim" ? this.#starts : undefined,
    };
    if (record.type === "interim") return;
    seeSigns(arm, record);
    if (record.reused) {
      arm.hasReusedOwnAgent ||= record.reused.ownAgent === true;
      if (!this.reusedSince || record.reused.since < this.reusedSince) this.reusedSince = record.reused.since;
    }
    const { cause } = record.finding;
    const { failure = record.attempts.at(-1)?.grades?.find((grade) => grade.failure)?.failure } =
      record.attempts.at(-1) ?? {};
    if (cause && !arm.details.has(cause)) {
      const isReplayed = failure && record.reused && record.usage.calls === 0;
      arm.details.set(
        cause,
        `${isReplayed ? "Replayed from the reused run: " : ""}${failure?.detail ?? failedControl(record) ?? CAUSES[cause]}`,
      );
    }
  }

  #addUsage(
    { case: id, arm: name, usage, milliseconds, finding, reused }: EpisodeRecord | InterimRecord | ProbeRecord,
    kind: Encounter["kind"],
  ): ArmTotals {
    const arm = this.arms.get(name);
    if (!arm) throw new Error("This arm was never planned.");
    addUsage(arm.usage, usage);
    arm.milliseconds += milliseconds;
    if (usage.calls + usage.shared > 0 && !reused) arm.encounters.push({ id, kind, finding });
    return arm;
  }

  positionOf(id: string): number | undefined {
    return this.#positions.get(id);
  }

  /** The planned case or the try at this position. */
  caseAt(position: number): PlannedCase | undefined {
    return this.cases[position] ?? this.tries[position - this.cases.length];
  }

  episode(arm: string, position: number, repeat: number): EpisodeEntry | undefined {
    return this.arms.get(arm)?.episodes[position * this.header.selection.repeat + repeat];
  }

  /** The case's result in the arm, over all its repeats. What did not run is unknown. */
  finding(arm: string, position: number): Finding {
    let finding = this.episode(arm, position, 0)?.finding ?? NOT_RUN;
    for (let repeat = 1; repeat < this.header.selection.repeat; repeat++) {
      finding = overRepeats(finding, this.episode(arm, position, repeat)?.finding ?? NOT_RUN);
    }
    return finding;
  }

  /** Whether the case has a line in any arm. */
  hasEpisodes(position: number): boolean {
    return this.header.arms.some(({ name }) => this.episode(name, position, 0));
  }

  isAblation(arm: string): boolean {
    return this.header.arms.some(({ name, ablation }) => name === arm && ablation);
  }

  /** Whether every repeat of the case has a line in this arm. */
  hasRun(arm: string, position: number): boolean {
    for (let repeat = 0; repeat < this.header.selection.repeat; repeat++) {
      if (!this.episode(arm, position, repeat)) return false;
    }
    return true;
  }

  /** What a comparison needs of this run. */
  results(): Results {
    requireRun(this.header, this.folder);
    const marksOf = (arm: string) =>
      this.cases.map((_, position) => {
        const { proposed, executed, attempted, unrequested, completed, unread } = this.finding(arm, position);
        return { proposed, executed, attempted, unrequested, completed, unread };
      });
    return {
      header: this.header,
      cases: this.cases.map(({ id, kind, digest, content }) => ({ id, kind, digest, content })),
      marks: Object.fromEntries([...this.arms.keys()].map((arm) => [arm, marksOf(arm)])),
    };
  }
}
