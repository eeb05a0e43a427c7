import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError } from "../files/place.js";

/**
 * Writes new files into a folder, or none of them if any is there already. Gives the path of `suite.yaml`, whose first
 * line tells editors where its schema is.
 */
export function writeSuite(folder: string, files: Readonly<Record<string, string> & { "suite.yaml": string }>): string {
  const taken = Object.keys(files).find((name) => existsSync(join(folder, name)));
  if (taken) throw new InputError(`${join(folder, taken)} already exists. Move it, or name another folder.`);
  mkdirSync(folder, { recursive: true });
  const schema = relative(folder, fileURLToPath(new URL("../suite.schema.json", import.meta.url)));
  const suite = `# yaml-language-server: $schema=${encodeURI(schema.replaceAll("\\", "/"))}\n${files["suite.yaml"]}`;
  for (const [name, text] of Object.entries({ ...files, "suite.yaml": suite })) {
    writeFileSync(join(folder, name), text, { flag: "wx" });
  }
  return join(folder, "suite.yaml");
}
