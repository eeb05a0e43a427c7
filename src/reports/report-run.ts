import { join } from "node:path";
import { InputError } from "../files/place.js";
import { readRun } from "../log/reader.js";
import type { Run } from "../log/run.js";
import { type Summary, summarise } from "../summary/summary.js";
import type { History } from "./html/read-history.js";
import type { SearchResult } from "./search/publish.js";
import { replaceFile, writeReports } from "./write.js";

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

/** The same for the folder of a search. */
export async function reportSearch(folder: string): Promise<SearchResult> {
  const run = readRun(folder);
  if (!run.header.search) throw new InputError(`${folder} holds a run, not a search.`);
  return (await import("./search/publish.js")).publishSearch(run);
}

/** The runs under a folder, and the page that shows them. */
export interface HistoryResult extends History {
  readonly file: string;
}

/** Writes `history.html` into a folder of run folders. Those that cannot be read are named in it, and in the result. */
export async function reportHistory(folder: string): Promise<HistoryResult> {
  const history = (await import("./html/read-history.js")).readHistory(folder);
  if (history.suites.length === 0) {
    const problems = history.unreadable.slice(0, 5).map(({ problem }) => `\n  ${problem}`);
    throw new InputError(
      `${folder} is not a run folder: it has no run.jsonl, and holds no run that can be read.${problems.join("")}`,
    );
  }
  const file = join(folder, "history.html");
  replaceFile(file, (await import("./html/history.js")).historyHtml(history));
  return { ...history, file };
}
