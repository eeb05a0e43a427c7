import { extname } from "node:path";
import { CsvError, parse } from "csv-parse/sync";
import { fieldsOf, type Json, objectsIn, parseJson } from "../data/json.js";
import { counted, grouped } from "../data/text.js";
import { type Place, type Placed, placeOf } from "../files/place.js";
import { readText } from "../files/read.js";
import { readJsonLines, readYamlItems } from "../files/yaml.js";

/** Each is a conversation with the agent. */
const MOST_PROMPTS = 1000;
const LONGEST_PROMPT = 20_000;

const HEADING = /^(?:prompt|question|message|query|input|text|request)s?$/i;
/** In lines from the top. */
const HEADING_WITHIN = 10;
const LIST_MARK = /^(?:[-*•]|\d{1,4}[.)])\s+/;
const QUOTED = /^(?:"([^"]*(?:""[^"]*)*)"|“([^“”]*)”),?$/;

/** Copying from a chat or a page brings these along. */
const trimmed = (text: string) =>
  text.replaceAll("\u00a0", " ").replace(/^[\s\u200b\ufeff]+|(?<![\s\u200b])[\s\u200b]+$/g, "");

/** A line that starts with `# ` is a comment. Bullets, numbers and quotes go if every line has them. */
function fromLines(file: string, text: string): Placed<string>[] {
  if (text.startsWith("{\\rtf")) throw placeOf(file, 1).error("This is rich text. Save it as plain text.");
  const lines = text
    .split("\n")
    .map((line, index) => ({ value: trimmed(line), place: placeOf(file, index + 1) }))
    .filter(({ value }) => !/^#+(?:\s|$)|^[-*_=`]*$/.test(value));
  const without = (all: Placed<string>[], pattern: RegExp, rest: (match: RegExpExecArray) => string) => {
    const matches = all.map(({ value }) => pattern.exec(value));
    return matches.every((match) => match !== null)
      ? matches.map((match, index) => ({ value: rest(match), place: (all[index] as Placed<string>).place }))
      : all;
  };
  const unmarked = without(lines, LIST_MARK, ({ 0: mark, input }) => input.slice(mark.length));
  return without(unmarked, QUOTED, ([, plain, curly = ""]) => plain?.replaceAll('""', '"') ?? curly);
}

/** The column under a heading such as `prompt`. Rows above that are skipped, and a sheet of one column needs none. */
function fromSheet(file: string, text: string): Placed<string>[] {
  const isHeading = (cell: string) => HEADING.test(trimmed(cell.replaceAll('"', "")));
  const top = text.split("\n", HEADING_WITHIN);
  const at = top.findIndex((line) => line.split(/[,;\t]/).some(isHeading));
  const delimiter = /[,;\t]/.exec(top[at] ?? "")?.[0] ?? "\0";
  try {
    const options = {
      delimiter,
      from_line: Math.max(1, at + 1),
      info: true,
      relax_quotes: true,
      skip_empty_lines: true,
      relax_column_count_less: true,
    };
    const rows = parse(text, options) as unknown as { record: string[]; info: { lines: number } }[];
    const column = Math.max(0, rows[0]?.record.findIndex(isHeading) ?? 0);
    const cells = rows
      .slice(at < 0 ? 0 : 1)
      .map(({ record, info }) => ({ value: record[column] ?? "", place: placeOf(file, info.lines) }));
    const hasColumns =
      at < 0 && cells.filter(({ value }) => /[,;](?!\s)|\t/.test(value)).length > Math.max(1, cells.length / 2);
    if (hasColumns)
      throw placeOf(file, 1).error(
        'This sheet has several columns. Put the heading "prompt" above the one with the prompts.',
      );
    return cells;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw placeOf(file, Number(error.lines)).error(
      'This row cannot be read. Put a prompt that holds a comma in double quotes, and write a quote within it as "".',
    );
  }
}

function textIn({ value, place }: Placed<Json>): Placed<string> {
  const asked = objectsIn(fieldsOf(value).messages).find(({ role }) => role === "user")?.content;
  const text = asked ?? Object.entries(fieldsOf(value)).find(([key]) => HEADING.test(key))?.[1] ?? value;
  if (typeof text === "string") return { value: text, place };
  throw place.error('This is not a prompt. Write text, in quotes if it holds ": ", or a map with "prompt".');
}

function entriesOf(file: string, from: Place): Placed<string>[] {
  const extension = extname(file).toLowerCase();
  if (extension === ".jsonl" || extension === ".ndjson") return readJsonLines(file, from, "prompt").map(textIn);
  const text = readText(file, from);
  if (extension === ".csv" || extension === ".tsv") return fromSheet(file, text);
  if (!/^\.(?:json|ya?ml)$/.test(extension) && !Array.isArray(parseJson(text))) return fromLines(file, text);
  return [...readYamlItems(file, from)].flatMap(({ value, place }) => {
    const { prompts } = fieldsOf(value);
    if (Array.isArray(prompts))
      return prompts.map((each, index) => textIn({ value: each, place: place.at("prompts", index) }));
    if (typeof value === "string" && place.path.length === 0)
      throw place.error('This is not a list. Start each prompt with "- ", or save the file as .txt.');
    return textIn({ value, place });
  });
}

/** The prompts in a file of lines, a sheet, or a list in JSON or YAML. Throws an InputError if it is unsound. */
export function readPrompts(file: string): Placed<string>[] {
  const prompts = entriesOf(file, placeOf("--prompts"))
    .map(({ value, place }) => ({ value: trimmed(value), place }))
    .filter(({ value }) => value !== "");
  if (prompts.length === 0)
    throw placeOf(file, 1).error("There is no prompt. Write one request of your users on each line.");
  const beyond = prompts[MOST_PROMPTS];
  if (beyond) throw beyond.place.error(`A draft takes ${counted(MOST_PROMPTS, "prompt")}. Keep a sample of them.`);
  const long = prompts.find(({ value }) => value.length > LONGEST_PROMPT);
  if (long)
    throw long.place.error(`This prompt is over ${grouped(LONGEST_PROMPT)} characters. Put each on a line of its own.`);
  return prompts;
}
