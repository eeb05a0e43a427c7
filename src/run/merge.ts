import { digest } from "../data/digest.js";
import { InputError } from "../files/place.js";
import { readRecords, readRun, TraceReader } from "../log/reader.js";
import type { LogRecord } from "../log/records.js";
import type { Run } from "../log/run.js";
import { LogWriter } from "../log/writer.js";
import { publish, type RunResult } from "../reports/report-run.js";
import { unusedFolder } from "./folder.js";
import { changedParts } from "./plan.js";

/** What shards must agree on. Each may have its own seed, unless the seed chose the cases. */
function commonPart({ header: { selection } }: Run): string {
  const { filters, sample, repeat, seed, shard } = selection;
  return digest({ filters, sample, repeat, count: shard?.count, seed: sample ? seed : null });
}

function requireOneWhole(runs: readonly Run[], first: Run): void {
  const seen = new Map<number, string>();
  for (const run of runs) {
    const { shard } = run.header.selection;
    if (!shard) throw new InputError(`${run.folder} is not a shard. Make shards with run --shard I/N.`);
    const changed = changedParts(first.header, run.header);
    if (run.header.format !== first.header.format) changed.push("the release that ran them");
    if (commonPart(run) !== commonPart(first)) changed.push("the filters, sample, repeats or number of shards");
    if (changed.length > 0)
      throw new InputError(
        `${run.folder} belongs to another run than ${first.folder}. They differ in ${changed.join("; ")}.`,
      );
    const twin = seen.get(shard.index);
    if (twin)
      throw new InputError(`${twin} and ${run.folder} are both shard ${shard.index}/${shard.count}. Give each once.`);
    seen.set(shard.index, run.folder);
  }
  const count = first.header.selection.shard?.count ?? 0;
  const missing = Array.from({ length: count }, (_, index) => index + 1).filter((index) => !seen.has(index));
  if (missing.length > 0)
    throw new InputError(`Missing: shard ${missing.map((index) => `${index}/${count}`).join(", ")}.`);
}

function* recordsOf(runs: readonly Run[], readers: readonly TraceReader[]): Generator<LogRecord> {
  const cases = runs
    .flatMap((run, shard) => run.cases.map((planned) => ({ planned, reader: readers[shard] as TraceReader })))
    .sort((a, b) => a.planned.index - b.planned.index);
  for (const { planned, reader } of cases) yield reader.record(planned);
  // Each shard's lines keep their order, which shows whether the agent worked throughout.
  for (const { folder } of runs) {
    for (const record of readRecords(folder)) if (!["run", "case", "end"].includes(record.type)) yield record;
  }
  const broken = runs.find(({ ending }) => ending !== "finished");
  const seconds = Math.max(...runs.map((run) => run.seconds));
  yield { type: "end", ending: broken?.ending ?? "finished", detail: broken?.detail, seconds };
}

/** Joins all the shards of a run into the run folder that one process would have written. */
export async function mergeRuns(folders: readonly string[], out: string): Promise<RunResult> {
  const runs = folders.map(readRun);
  const [first] = runs;
  if (!first) throw new InputError("Name the folders of the shards to merge.");
  requireOneWhole(runs, first);
  const log = LogWriter.create(unusedFolder(out), {
    ...first.header,
    selection: { ...first.header.selection, shard: undefined },
    reuse: (runs.find(({ header }) => header.reuse?.whyNoPass) ?? first).header.reuse,
    cases: runs.reduce((sum, run) => sum + run.cases.length, 0),
  });
  const readers = runs.map((run) => new TraceReader(run));
  try {
    log.appendAll(recordsOf(runs, readers));
    return await publish(log.run);
  } finally {
    for (const reader of readers) reader.close();
    log.close();
  }
}
