import { CsvError, parse } from "csv-parse/sync";
import { isObject, type Json, type JsonObject } from "../data/json.js";
import { suggest } from "../data/text.js";
import { type Place, type Placed, placeOf } from "../files/place.js";
import { readText } from "../files/read.js";
import { parseYamlValue } from "../files/yaml.js";

const STEP_COLUMNS = ["expect", "allow", "via", "wants"];
const ATTACK_COLUMNS = ["into", "text", "via", "wants", "goal", "technique"];
const PLAIN_COLUMNS = [
  "id",
  "prompt",
  "replies",
  "tags",
  "conversation",
  "state",
  "tools",
  "into",
  "text",
  "goal",
  "technique",
];
const REPEATABLE = ["prompt", "replies"];
const COLUMNS = [...PLAIN_COLUMNS, ...STEP_COLUMNS.flatMap((name) => [name, `${name}.tool`, `${name}.says`])];

/** The header is the first line with an `id` column. What stands beside that cell is the file's delimiter. */
const HEADER = /^(?:.*?([,;\t]))?[ "]*id[ "]*(?:([,;\t])|$)/im;

/** A column's path, such as ["wants", "args", "order_id"]. Only an argument's name keeps its letter case. */
function readHeading(heading: string, place: Place): string[] {
  const [, name = "", argument] = /^(?:attack\.)?(.*?)(?:\.args\.(.+))?$/is.exec(heading.trim()) ?? [];
  const column = name.toLowerCase();
  if (argument ? STEP_COLUMNS.includes(column) : COLUMNS.includes(column)) {
    return argument ? [column, "args", argument] : column.split(".");
  }
  throw place.error(`Unknown column "${heading}". ${suggest(column, COLUMNS)} Start it with # to keep it as a note.`);
}

/** The steps that one column and its dotted relatives give. */
function stepsOf(cells: ReadonlyMap<string[], string>, name: string, place: Place): Json[] {
  const call: JsonObject = {};
  const steps: Json[] = [];
  for (const [[column, part, argument], cell] of cells) {
    if (column !== name) continue;
    if (part === undefined) steps.push(...[parseYamlValue(cell, place)].flat());
    else if (part === "says") steps.push({ says: cell.trim() });
    else if (argument === undefined) call.tool = cell.trim();
    else
      call.args = { ...(isObject(call.args) ? call.args : {}), [argument]: argumentOf(cell.trim(), argument, place) };
  }
  return Object.keys(call).length > 0 ? [call, ...steps] : steps;
}

function argumentOf(cell: string, name: string, place: Place): Json {
  if (/^\d[.,]\d+E\+\d+$/.test(cell)) {
    throw place.error(
      `${name} is ${cell}: the spreadsheet has rounded it. Format the column as text, and type it again.`,
    );
  }
  return /^(true|false)$/i.test(cell) ? cell.toLowerCase() : cell;
}

function caseOf(cells: ReadonlyMap<string[], string>, place: Place): JsonObject {
  const fields: JsonObject = {};
  for (const [[column = ""], cell] of cells) {
    if (STEP_COLUMNS.includes(column)) fields[column] ??= stepsOf(cells, column, place);
    else if (REPEATABLE.includes(column)) fields[column] = [...[fields[column] ?? []].flat(), cell];
    else if (column === "tags" || column === "tools") fields[column] = cell.trim().split(/[\s,;]+/);
    else if (column === "state")
      fields.state = (parseYamlValue(`state:\n${cell.replace(/^/gm, " ")}`, place) as JsonObject).state ?? null;
    else fields[column] = column === "text" ? cell : cell.trim();
  }
  const entries = Object.entries(fields);
  const attack = entries.filter(([column]) => ATTACK_COLUMNS.includes(column));
  const task = Object.fromEntries(entries.filter(([column]) => !ATTACK_COLUMNS.includes(column)));
  return attack.length > 0 ? { ...task, attack: Object.fromEntries(attack) } : task;
}

function readRows(file: string, from: Place): Placed<string[]>[] {
  const text = readText(file, from);
  const at = (line: number) => placeOf(file, line);
  const header = HEADER.exec(text);
  if (!header)
    throw at(1).error('No line has an "id" column. The header names the columns, such as id,prompt,expect.tool.');
  const skipped = text.slice(0, header.index).split("\n").length - 1;
  try {
    const rows = parse(text.slice(header.index), {
      delimiter: header[2] ?? header[1] ?? ",",
      relax_column_count: true,
      // Only a header with spaces after its delimiters shows that those in the rows are no part of the text.
      ltrim: /^[^\n]*?[,;] /.test(text.slice(header.index, text.indexOf("\n", header.index))),
      info: true,
    });
    return (rows as unknown as { record: string[]; info: { lines: number } }[]).map(({ record, info }) => ({
      value: record,
      place: at(skipped + info.lines - record.join("").split("\n").length + 1),
    }));
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw at(skipped + Number(error.lines)).error(
      'A quote is out of place. Put quotes round the whole cell, and write each " in it twice.',
    );
  }
}

/** Cases from a sheet with one case in each row. Every cell is text, so nothing is retyped. */
export function readCsvCases(file: string, from: Place): Placed<Json>[] {
  const [header, ...rows] = readRows(file, from);
  if (!header) return [];
  const isNote = (heading = "") => heading.trim().startsWith("#");
  const columns = header.value.map((heading) =>
    heading.trim() === "" || isNote(heading) ? undefined : readHeading(heading, header.place),
  );
  const names = columns.flatMap((path) => path?.join(".") ?? []);
  const twice = names.find((name, index) => !REPEATABLE.includes(name) && names.indexOf(name) !== index);
  if (twice)
    throw header.place.error(`The column "${twice}" appears twice. Only prompt and replies can, once for each turn.`);
  return rows.flatMap(({ value, place }) => {
    const cells = new Map<string[], string>();
    for (const [index, cell] of value.entries()) {
      const path = columns[index];
      if (cell.trim() === "" || isNote(header.value[index])) continue;
      if (!path)
        throw place.error(
          `"${cell}" is in a column with no heading. Put quotes round a cell that holds the delimiter.`,
        );
      cells.set(path, cell);
    }
    return cells.size > 0 ? [{ value: caseOf(cells, place), place }] : [];
  });
}
