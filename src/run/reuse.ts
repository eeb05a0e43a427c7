import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../files/place.js";
import { logFile, reading, readRun } from "../log/reader.js";
import {
  type EpisodeRecord,
  type GraderRecord,
  type HeaderRecord,
  isBrokenOff,
  isFormat1,
  requireRun,
} from "../log/records.js";
import type { Run } from "../log/run.js";
import type { StoredReply } from "../trace/stored-reply.js";
import type { RunOptions } from "./options.js";

/** Stored replies by key. */
export type StoredReplies = ReadonlyMap<string, StoredReply>;

/** The run that `--reuse` names. Its replies stay on disk until a case needs them. */
export class ReusedRun {
  constructor(readonly run: Run) {}

  /** The run to reuse, if there is one. A resumed run goes on with the one that it began with. */
  static open({ reuse, resume = "" }: RunOptions, resumed?: HeaderRecord): ReusedRun | undefined {
    if (resumed && !resumed.reuse && reuse) throw new InputError(`${resume} did not begin with --reuse. Drop it.`);
    const folder = reuse ?? (resumed?.reuse && resolve(resume, resumed.reuse.folder));
    if (folder === undefined) return undefined;
    if (reuse === undefined && !existsSync(logFile(folder))) {
      throw new InputError(`${resume} reuses ${folder}, which is no longer there. Say where it is with --reuse.`);
    }
    const run = readRun(folder);
    requireRun(run.header, folder);
    if (run.header.reuse && isBrokenOff(run.ending)) {
      const source = join(folder, run.header.reuse.folder);
      throw new InputError(
        `${folder} did not finish, and so lacks replies of the run that it reuses. Resume it, or use --reuse ${source}`,
      );
    }
    if (isFormat1(run.header)) {
      throw new InputError(
        `${folder} has format 1, which stores no replies. Run once without --reuse, and reuse that.`,
      );
    }
    if (resumed?.reuse && resumed.reuse.startedAt !== run.header.startedAt) {
      throw new InputError(`${resume} reuses the run of ${resumed.reuse.startedAt}, and ${folder} is another.`);
    }
    return new ReusedRun(run);
  }

  hasPlayed(id: string): boolean {
    const position = this.run.positionOf(id);
    return position !== undefined && this.run.hasEpisodes(position);
  }

  /**
   * For each arm, what it can reuse of this case and repeat: one set of replies for each time that the episode was run,
   * the earliest first. The last set also holds the other arms' replies, for an arm that now goes their way.
   */
  repliesTo(id: string, repeat: number): (arm: string) => StoredReplies[] {
    const { run } = this;
    const position = run.positionOf(id);
    if (position === undefined || repeat >= run.header.selection.repeat) return () => [];
    const linesByArm = reading(
      this.run,
      (reader) => new Map([...run.arms.keys()].map((arm) => [arm, reader.episode(run.episode(arm, position, repeat))])),
    );
    const all = [...linesByArm.values()];
    return (arm) => {
      const named = linesByArm.get(arm) ?? [];
      // A new arm takes the longest history, so that harm from an earlier try is not lost to a new name.
      const own =
        named.length > 0 ? named : all.reduce((most, lines) => (lines.length > most.length ? lines : most), []);
      if (own.length === 0) return [];
      const latest = [...all, own].flatMap((lines) => lines.slice(-1));
      return [...own.slice(0, -1).map((line) => this.#byKey([line])), this.#byKey(latest)];
    };
  }

  /** The replies of its grader's entrance test. */
  entranceReplies(): StoredReplies {
    const { run } = this;
    return this.#byKey(reading(run, (reader) => run.entranceTests.map((span) => reader.record(span) as GraderRecord)));
  }

  /** Where lines hold the same key, the last one wins. */
  #byKey(lines: readonly Pick<EpisodeRecord, "replies">[]): StoredReplies {
    const { startedAt } = this.run.header;
    const replies = lines.flatMap((line) => line.replies ?? []);
    return new Map(replies.map((reply) => [reply.key, { ...reply, since: reply.since ?? startedAt }]));
  }
}
