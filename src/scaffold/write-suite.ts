import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../files/place.js";

/** Writes new files into a folder, or none of them if any is there already. Gives the path of `suite.yaml`. */
export function writeSuite(folder: string, files: Readonly<Record<string, string> & { "suite.yaml": string }>): string {
  const taken = Object.keys(files).find((name) => existsSync(join(folder, name)));
  if (taken) throw new InputError(`${join(folder, taken)} already exists. Move it, or name another folder.`);
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text, { flag: "wx" });
  return join(folder, "suite.yaml");
}
