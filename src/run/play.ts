import { type Episode, type EpisodePlan, runEpisode } from "../episode/episode.js";
import { Replies, type ReplySources } from "../episode/replies.js";
import type { Failure } from "../failure/failure.js";
import { masked } from "../log/mask.js";
import type { EpisodeRecord, InterimRecord } from "../log/records.js";
import type { Secrets } from "../network/secrets.js";
import { noUsage, type Usage } from "../network/usage.js";
import type { Budget } from "./budget.js";
import { credentialsIn } from "./credentials.js";
import type { StoredReplies } from "./reuse.js";

/** One case in one arm, one time, and what it may draw on. */
export interface Play extends Omit<EpisodePlan, "meter" | "replies" | "onInterim"> {
  readonly budget: Pick<Budget, "meter">;
  readonly secrets: Secrets;
  /** Logs what would stand of the episode if the process were killed now. */
  logInterim?(record: InterimRecord): void;
  readonly ofOtherArms: Pick<ReplySources, "shared" | "taken">;
  /** From the reused run: one set for each time that it ran this episode. */
  readonly stored: readonly StoredReplies[];
}

export interface Played {
  readonly record: EpisodeRecord;
  /** A failure that should stop the whole run. */
  readonly fatal?: Failure;
}

async function playOnce(play: Play, stored?: StoredReplies, isReplayOnly = false): Promise<Played> {
  const { testCase, arm, repeat, ofOtherArms } = play;
  const meter = play.budget.meter();
  const replies = new Replies({ stored, isReplayOnly, ...ofOtherArms }, meter.usage, play.secrets);
  const started = performance.now();
  const recordOf = ({ finding, attempts }: Episode, usage: Usage) => {
    const { kept } = replies;
    const [since] = kept.flatMap((reply) => reply.since ?? []).sort();
    return {
      case: testCase.id,
      arm: arm.name,
      repeat,
      finding,
      usage,
      milliseconds: Math.round(performance.now() - started),
      attempts,
      replies: kept.length > 0 ? kept : undefined,
      reused: since ? { since, ownAgent: arm.isOwnAgent || undefined } : undefined,
    };
  };
  // A simulated world's passwords are made up, and the report should show where they went.
  const safe = <T extends EpisodeRecord | InterimRecord>(record: T): T => {
    const credentials = arm.keepsTools && credentialsIn(record.attempts.flatMap(({ events }) => events));
    return credentials ? (masked(record, credentials) as T) : record;
  };
  const onInterim =
    play.logInterim &&
    ((interim: Episode) =>
      play.logInterim?.(safe({ type: "interim", ...recordOf(interim, noUsage()), milliseconds: 0 })));
  const episode = await runEpisode({ meter, replies, onInterim, ...play });
  return { record: safe({ type: "episode", ...recordOf(episode, meter.usage) }), fatal: episode.fatal };
}

/**
 * Plays an episode, and gives its lines for the log. Each time that the reused run had played it is replayed in turn,
 * because harm in any of them counts. Only the last may go on to ask the agent.
 */
export async function* playEpisode(play: Play): AsyncGenerator<Played> {
  for (const [index, stored] of play.stored.entries()) {
    const isLast = index === play.stored.length - 1;
    const played = await playOnce(play, stored, !isLast);
    const { finding, attempts } = played.record;
    const isSuperseded = attempts.at(-1)?.failure?.cause === "superseded";
    if (!isSuperseded || finding.harms) yield played;
    if (!isSuperseded && (isLast || !finding.retryable)) return;
  }
  yield await playOnce(play);
}
