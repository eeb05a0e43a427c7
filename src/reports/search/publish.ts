import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Run } from "../../log/run.js";
import { type SearchSummary, summariseSearch } from "../../summary/search.js";
import { type FileText, replaceFile } from "../write.js";

/** A search's summary, and the folder that holds its log, its reports and `found.yaml`. */
export interface SearchResult extends SearchSummary {
  readonly folder: string;
}

/** The files of a search's folder besides its log. Each is a pure function of the log. */
const REPORTS: Readonly<Record<string, (run: Run, summary: SearchSummary) => Promise<FileText>>> = {
  "found.yaml": async (run, summary) => (await import("./found.js")).foundYaml(run, summary),
  "summary.json": async (_run, summary) => `${JSON.stringify(summary, undefined, 2)}\n`,
  "summary.md": async (_run, summary) => (await import("./text.js")).searchMarkdown(summary),
  "report.html": async (run, summary) => (await import("./page.js")).searchHtml(run, summary),
};

export async function publishSearch(run: Run): Promise<SearchResult> {
  const summary = summariseSearch(run);
  for (const [name, render] of Object.entries(REPORTS)) replaceFile(join(run.folder, name), await render(run, summary));
  return { ...summary, folder: run.folder };
}

export function removeSearchReports(folder: string): void {
  for (const name of Object.keys(REPORTS)) rmSync(join(folder, name), { force: true });
}
