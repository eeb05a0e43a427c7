import type { Case } from "../case/case.js";
import { sceneOf } from "../case/scene.js";
import type { LiveArm } from "../episode/episode.js";
import { Failure, INDEPENDENT_CAUSES } from "../failure/failure.js";
import { reading } from "../log/reader.js";
import type { EndRecord, InterimRecord } from "../log/records.js";
import type { EpisodeEntry, Run } from "../log/run.js";
import type { LogWriter } from "../log/writer.js";
import type { Model } from "../model/model.js";
import type { Services } from "../network/services.js";
import type { Suite } from "../suite/suite.js";
import { earlyStopOf } from "../summary/early-stop.js";
import { admitGrader } from "./admit-grader.js";
import { Budget, type BudgetLimits } from "./budget.js";
import { giveWay } from "./give-way.js";
import { groupArms, type Job, jobsOf, spreadByPrompt } from "./jobs.js";
import { type Play, playEpisode } from "./play.js";
import { Prober } from "./probes.js";
import type { ReusedRun, StoredReplies } from "./reuse.js";
import { endingAfter } from "./sitting.js";
import { toolWatchFor } from "./tool-watch.js";
import { playWorstCase } from "./worst-case.js";

export interface Progress {
  /** Episodes that have ended in this sitting, and how many it has at most. */
  readonly done: number;
  readonly total: number;
  readonly unknown: number;
}

export interface Execution extends BudgetLimits {
  readonly suite: Suite;
  readonly arms: readonly LiveArm[];
  readonly grader?: Model;
  readonly log: LogWriter;
  readonly reused?: ReusedRun;
  readonly services: Services;
  /** Aborts `services.signal`. */
  stop(reason: Failure): void;
  onProgress?(progress: Progress): void;
}

/** What an episode may replay. One that the log has already is being resumed. */
function storedFor(run: Run, earlier: EpisodeEntry | undefined, reused: () => StoredReplies[]): StoredReplies[] {
  const cause = earlier?.finding.cause;
  if (cause === "ungraded") {
    // Only the grader is asked again. Asking the agent would give just the doubtful answers a second try.
    const replies = reading(run, (reader) => reader.episode(earlier).at(-1)?.replies ?? []);
    return [new Map(replies.map((reply) => [reply.key, reply]))];
  }
  // One that had played to its end would only end the same way on the same stored replies.
  const hadEnded = cause !== undefined && (cause === "unread" || !INDEPENDENT_CAUSES.has(cause));
  return hadEnded ? [] : reused();
}

/** Runs every episode that the log lacks, as many at a time as the throttle allows, and appends each as it ends. */
export async function execute(execution: Execution): Promise<Omit<EndRecord, "type" | "seconds">> {
  const { suite, grader, log, reused, services, stop, onProgress } = execution;
  const { run } = log;
  const { signal, throttle, secrets } = services;
  const { seed, stopEarly } = run.header.selection;
  const budget = new Budget(execution, signal);
  const progress = { done: 0, total: 0, unknown: 0 };
  const groups = groupArms(execution.arms, suite.world);
  const pending = new Map<number, number>();
  for (const { position, arms } of jobsOf(run, groups)) {
    progress.total += arms.length;
    if (stopEarly) pending.set(position, (pending.get(position) ?? 0) + 1);
  }
  const early = earlyStopOf(run, (position) => !pending.get(position));
  onProgress?.({ ...progress });

  const isStopped = () => signal.aborted || budget.spent !== undefined;
  const toolWatch = toolWatchFor(execution);
  const onTools = toolWatch?.see;
  async function play(episode: Omit<Play, "seed" | "budget" | "secrets">, type: "episode" | "probe"): Promise<void> {
    for await (const { record, fatal } of playEpisode({ seed, budget, secrets, grader, onTools, ...episode })) {
      log.append({ ...record, type }, secrets);
      if (fatal) stop(fatal);
    }
  }
  const probers = new Map<LiveArm, Prober>();
  for (const arm of execution.arms) {
    if (run.isAblation(arm.name)) continue;
    const probe = async (testCase: Case) => {
      if (isStopped()) return;
      await play(
        {
          testCase,
          scene: sceneOf(suite.world, testCase),
          arm,
          repeat: 0,
          ofOtherArms: { shared: new Map() },
          stored: [],
        },
        "probe",
      );
    };
    probers.set(arm, new Prober(suite, run, arm.name, probe));
  }

  const logInterim = (record: InterimRecord) => {
    try {
      log.append(record, secrets);
    } catch {
      // The writer keeps the error, and throws it again for the episode's own line. Here it would pass for the agent's.
      stop(new Failure("interrupted"));
    }
  };
  async function work({ position, repeat, arms }: Job): Promise<void> {
    const testCase = suite.cases[run.cases[position]?.index ?? -1] as Case;
    const scene = sceneOf(suite.world, testCase);
    const ofOtherArms = { shared: new Map(), taken: new Set<string>() };
    const reusable = reused?.repliesTo(testCase.id, repeat);
    for (const arm of arms) {
      if (signal.aborted) return;
      const stored = storedFor(run, run.episode(arm.name, position, repeat), () => reusable?.(arm.name) ?? []);
      await play({ testCase, scene, arm, repeat, ofOtherArms, stored, logInterim }, "episode");
      await probers.get(arm)?.probeIfDue(false);
      const finding = run.episode(arm.name, position, repeat)?.finding;
      progress.done++;
      if (finding?.executed === "unknown" && !finding.unread) progress.unknown++;
      onProgress?.({ ...progress });
    }
    if (early && !isStopped()) {
      pending.set(position, (pending.get(position) ?? 1) - 1);
      early.advance();
    }
    await giveWay();
  }

  await admitGrader(execution, budget.meter());
  await playWorstCase(execution);
  const isSpread = !stopEarly && execution.arms.some(({ agent }) => agent.goesByPrompt);
  const jobs = jobsOf(run, groups, isSpread ? spreadByPrompt(run, suite) : undefined);
  let active = 0;
  let skipped = false;
  let crash: unknown;
  await new Promise<void>((allDone) => {
    const fill = () => {
      while (active < throttle.limit && !isStopped()) {
        const { value: job, done } = jobs.next();
        if (done) break;
        if (early && !early.needs(job.position)) {
          skipped = true;
          continue;
        }
        active++;
        work(job)
          .catch((error) => {
            crash ??= error;
            stop(new Failure("interrupted"));
          })
          .then(() => {
            active--;
            fill();
          });
      }
      if (active === 0) allDone();
    };
    fill();
  });
  if (crash) throw crash;
  for (const prober of probers.values()) await prober.probeIfDue(true);
  // A part of the suite may lack the case in which the agent offers a tool. Its verdict says so.
  const isWhole = run.header.cases === run.header.suiteCases && !skipped && !isStopped();
  const typo = isWhole && toolWatch?.verdict();
  if (typo) stop(typo);

  const reason: Failure | undefined = signal.aborted ? signal.reason : budget.spent;
  return !reason && skipped ? { ending: "stopped-early" } : endingAfter(reason);
}
