import { appendFileSync, closeSync, openSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Run } from "../log/run.js";
import type { Summary } from "../summary/summary.js";

/** A file's text, whole or in pieces. */
export type FileText = string | readonly string[];

type Report = (run: Run, summary: Summary) => Promise<FileText>;

/** The files of a run folder besides its log. Each is a pure function of the log. */
export const REPORTS: Readonly<Record<string, Report>> = {
  "summary.json": async (_run, summary) => `${JSON.stringify(summary, undefined, 2)}\n`,
  "summary.md": async (_run, summary) => (await import("./markdown.js")).summaryMarkdown(summary),
  "junit.xml": async (run, summary) => (await import("./junit.js")).junit(run, summary),
  "cases.csv": async (run) => (await import("./csv.js")).csv(run),
  "report.html": async (run, summary) => (await import("./html/report.js")).reportHtml(run, summary),
};

function writePieces(file: string, pieces: readonly string[]): void {
  const descriptor = openSync(file, "w");
  try {
    for (const piece of pieces) appendFileSync(descriptor, piece);
  } finally {
    closeSync(descriptor);
  }
}

/** Writes a file whole or not at all. */
export function replaceFile(file: string, text: FileText): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    writePieces(draft, [text].flat());
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

export async function writeReports(run: Run, summary: Summary): Promise<void> {
  for (const [name, render] of Object.entries(REPORTS)) replaceFile(join(run.folder, name), await render(run, summary));
}

/** A run that goes on must not leave an earlier verdict standing if it is killed. */
export function removeReports(folder: string): void {
  for (const name of Object.keys(REPORTS)) rmSync(join(folder, name), { force: true });
}
