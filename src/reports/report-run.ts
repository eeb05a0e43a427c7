import { readRun } from "../run/log-reader.js";
import type { Run } from "../run/run.js";
import { type Summary, summarise } from "../summary/summary.js";
import { writeReports } from "./write.js";

/** A run's summary, and the folder that holds its log and reports. */
export interface RunResult extends Summary {
  readonly folder: string;
}

export async function publish(run: Run): Promise<RunResult> {
  const summary = summarise(run);
  await writeReports(run, summary);
  return { ...summary, folder: run.folder };
}

/** Writes a run folder's reports again from its log. */
export function reportRun(folder: string): Promise<RunResult> {
  return publish(readRun(folder));
}
