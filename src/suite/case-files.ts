import { existsSync } from "node:fs";
import { dirname, extname, relative, resolve } from "node:path";
import type { Json } from "../data/json.js";
import { own } from "../data/json.js";
import type { Place, Placed } from "../files/place.js";
import { besideFile, readText } from "../files/read.js";
import { readJsonLines, readYamlItems } from "../files/yaml.js";
import { CaseCount, casesIn, itemsInYaml, linesIn, rowsIn } from "./case-limit.js";

async function filesMatching(pattern: string, from: Place): Promise<string[]> {
  const plain = besideFile(from, pattern);
  if (existsSync(plain) || !/[*?{[]/.test(pattern)) return [plain];
  const { glob } = await import("tinyglobby");
  const portable = pattern.replaceAll("\\", "/").replace(/[()]/g, "\\$&");
  const found = await glob(portable, { cwd: dirname(resolve(from.source.file)), absolute: true });
  const files = found.filter((file) => resolve(file) !== resolve(from.source.file)).sort();
  if (files.length === 0) throw from.error(`"${pattern}" matches no file. Paths start from the suite's folder.`);
  return files.map((file) => relative(".", file));
}

const readCsv = async (file: string, from: Place) => (await import("./csv-cases.js")).readCsvCases(file, from);
const SHEET = { count: rowsIn, read: readCsv };
const LINES = { count: linesIn, read: (file: string, from: Place) => readJsonLines(file, from, "whole case") };
const YAML = { count: itemsInYaml, read: (file: string, from: Place) => [...readYamlItems(file, from)] };
const FORMATS = { ".csv": SHEET, ".tsv": SHEET, ".jsonl": LINES, ".ndjson": LINES };

const formatOf = (file: string) => own(FORMATS, extname(file).toLowerCase()) ?? YAML;

/** The entries of the lists, with those of each file in place of its path or glob. */
export async function entriesIn(lists: readonly Placed<Json[] | string>[]): Promise<Placed<Json>[]> {
  const written = lists.flatMap(({ value, place }) =>
    [value].flat().map((entry, index) => ({ value: entry, place: place.at(index) })),
  );
  const fewest = new CaseCount();
  const filesOf = new Map<Placed<Json>, string[]>();
  for (const entry of written) {
    const { value, place } = entry;
    if (typeof value !== "string") {
      fewest.add(casesIn(value), place);
      continue;
    }
    const files = await filesMatching(value, place);
    for (const file of files) fewest.add(formatOf(file).count(readText(file, place)), place);
    filesOf.set(entry, files);
  }
  const parts: Placed<Json>[][] = [];
  for (const entry of written) {
    if (!filesOf.has(entry)) parts.push([entry]);
    for (const file of filesOf.get(entry) ?? []) {
      const read = await formatOf(file).read(file, entry.place);
      // Its cases would be missed.
      if (read.length === 0) throw entry.place.error(`${file} holds no cases.`);
      parts.push(read);
    }
  }
  const entries = parts.flat();
  const count = new CaseCount();
  for (const { value, place } of entries) count.add(casesIn(value), place);
  return entries;
}
