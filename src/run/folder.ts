import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../files/place.js";
import { logFile } from "../log/reader.js";
import type { HeaderRecord } from "../log/records.js";
import { REPORTS } from "../reports/write.js";

/** Makes a folder under `reports` that is named after the run. */
export function newFolder({ suite, startedAt }: HeaderRecord): string {
  const name = `${suite.replace(/[^\w.-]+/g, "-")}-${startedAt.slice(0, 19).replace(/[T:]/g, "-")}`;
  // In two steps: one recursive call succeeds in both of two runs, when one makes `reports` and the other the folder.
  mkdirSync("reports", { recursive: true });
  for (let copy = 1; ; copy++) {
    const folder = join("reports", copy === 1 ? name : `${name}-${copy}`);
    try {
      mkdirSync(folder);
      return folder;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}

/** Gives the folder back, unless a run there would overwrite something. */
export function unusedFolder(folder: string): string {
  if (existsSync(logFile(folder)))
    throw new InputError(`${folder} already holds run.jsonl. Choose another --out, or go on with --resume ${folder}.`);
  const report = Object.keys(REPORTS).find((name) => existsSync(join(folder, name)));
  if (report) throw new InputError(`${folder} already holds ${report}. Choose another --out.`);
  return folder;
}
