import { type Document, isAlias, isMap, isNode, isScalar, isSeq, parseAllDocuments, type Scalar } from "yaml";
import { isObject, type Json, parseJson } from "../data/json.js";
import { LIMITS } from "../data/limits.js";
import { grouped } from "../data/text.js";
import { InputError, type Path, Place, type Placed, placeOf } from "./place.js";
import { readText } from "./read.js";

/** Under these keys, 12.10 is kept as typed; under `state` and `parameters` it is the number. */
const TEXT_KEYS = new Set(["args", "says", "or", "id", "prompt", "text", "tags"]);
const DATA_KEYS = new Set(["state", "parameters"]);
type Reading = "plain" | "text" | "data";

const HINTS: Record<string, string> = {
  TAG_RESOLVE_FAILED: "Put quotes round a value that starts with !.",
  BLOCK_AS_IMPLICIT_KEY:
    'Put quotes round a value that contains ": ", or correct the indentation of this line or the next.',
};

const LOOK_ALIKES: [RegExp, string][] = [
  [/[:-]\u00a0|^ *\u00a0/m, "There is a no-break space here. Type an ordinary one."],
  [/^ *\t/m, "Indent with spaces, not tabs."],
  [/^```/m, "Remove the ``` lines."],
];

function parse(text: string) {
  // The library looks LOG_TOKENS and LOG_STREAM up for every token, which is slow, and prints the file if one is set.
  const { env } = process;
  process.env = {};
  try {
    // Its check for repeated keys is quadratic; `toData` makes its own.
    return parseAllDocuments(text, { schema: "core", uniqueKeys: false, prettyErrors: false });
  } finally {
    process.env = env;
  }
}

const lineAt = (text: string, offset: number) => text.slice(0, offset).split("\n").length;
const keyText = (key: unknown) => (isScalar(key) ? String(key.source ?? key.value) : String(key));

/** YAML would turn 0012345, +15550100 or a 20-digit account into another number, which then never matches. */
function scalarValue({ value, source }: Scalar, reading: Reading): Json {
  if (typeof value !== "number" || source === undefined) {
    return typeof value === "object" && value !== null ? String(source) : (value as Json);
  }
  if (String(value) === source) return value;
  const isPaddedDecimal = /^-?(0|[1-9]\d{0,14})?\.\d+$/.test(source);
  return isPaddedDecimal && reading !== "text" ? value : source;
}

/** A file's anchors so far, the node that each alias stood for where it was written, and the values they have added. */
const noAliases = () => ({ anchors: new Map<string, unknown>(), targets: new WeakMap<object, unknown>(), values: 0 });
type Aliases = ReturnType<typeof noAliases>;

function toData(document: Document, fail: (node: unknown, message: string) => InputError, aliases = noAliases()): Json {
  const { anchors, targets } = aliases;

  function convert(node: unknown, reading: Reading, depth: number, alias?: unknown): Json {
    if (depth > LIMITS.nesting) throw fail(alias ?? node, `This nests more than ${LIMITS.nesting} deep.`);
    if (alias && ++aliases.values > LIMITS.aliasValues) {
      throw fail(alias, `Aliases expand to more than ${grouped(LIMITS.aliasValues)} values.`);
    }
    if (isAlias(node)) {
      if (!targets.has(node)) targets.set(node, anchors.get(node.source));
      const target = targets.get(node);
      if (!target) throw fail(node, `No anchor &${node.source} comes before this. Quote a value that starts with *.`);
      return convert(target, reading, depth + 1, alias ?? node);
    }
    if (!alias && isNode(node) && node.anchor) anchors.set(node.anchor, node);
    if (isScalar(node)) return scalarValue(node, reading);
    if (isSeq(node)) return node.items.map((item) => convert(item, reading, depth + 1, alias));
    if (!isMap(node)) return null;

    const entries = new Map<string, Json>();
    const merged: [string, Json][] = [];
    for (const { key: keyNode, value } of node.items) {
      if (!isScalar(keyNode))
        throw fail(keyNode ?? node, "A key must be plain text. Quote a value that starts with {.");
      const key = keyText(keyNode);
      if (entries.has(key)) throw fail(keyNode, `The key "${key}" appears twice. Remove one.`);
      const inner = reading !== "plain" ? reading : DATA_KEYS.has(key) ? "data" : TEXT_KEYS.has(key) ? "text" : "plain";
      const child = convert(value, inner, depth + 1, alias);
      if (key !== "<<" || keyNode.type !== "PLAIN") entries.set(key, child);
      else {
        for (const map of [child].flat().reverse()) {
          if (!isObject(map)) throw fail(keyNode, "<< takes a map, or a list of maps.");
          merged.push(...Object.entries(map));
        }
      }
    }
    return Object.fromEntries(merged.length > 0 ? [...merged, ...entries] : entries);
  }
  return convert(document.contents, "plain", 0);
}

/** The offset of the deepest part of the path that the document has. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => keyText(key) === String(step)) : undefined;
    const marker = pair ? pair.key : isSeq(node) ? node.items[Number(step)] : undefined;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
    node = pair ? pair.value : marker;
  }
  return offset;
}

/** The documents that hold something, in the part of a file's text from `start` to `end`. */
function documentsIn(file: string, text: string, start: number, end: number, aliases: Aliases): Placed<Json>[] {
  const parsed = () => parse(text.slice(start, end));
  // Syntax trees are large, so they are dropped, and made again if an error needs a line.
  let reparsed: Document[] | undefined;
  const lineOf = (index: number, path: Path) => {
    reparsed ??= parsed();
    return lineAt(text, start + offsetOf(reparsed[index] as Document, path));
  };
  const failAt = (offset: number, message: string) =>
    new InputError(`${file}:${lineAt(text, start + offset)}: ${message}`);
  return parsed().flatMap((document, index) => {
    // Warnings are fatal: an unquoted `!has(x) && y` would otherwise be read as `y`.
    const problem = document.errors[0] ?? document.warnings[0];
    if (problem) {
      const near = text.slice(text.lastIndexOf("\n", start + problem.pos[0]) + 1, start + problem.pos[1] + 80);
      const hint = LOOK_ALIKES.find(([pattern]) => pattern.test(near))?.[1] ?? HINTS[problem.code] ?? "";
      throw failAt(problem.pos[0], `${problem.message}. ${hint}`.trim());
    }
    const value = toData(document, (node, message) => failAt((isNode(node) && node.range?.[0]) || 0, message), aliases);
    return value === null ? [] : [{ value, place: new Place({ file, lineOf: (path) => lineOf(index, path) }) }];
  });
}

const PIECE_CHARACTERS = 16_000;

/** The items of the lists in a YAML file. A document that is no list is one item. */
export function* readYamlItems(file: string, from: Place): Generator<Placed<Json>> {
  const text = readText(file, from);
  const aliases = noAliases();
  // A tree takes a hundred times the memory of its text, so one long list is parsed a few items at a time.
  const isOneList = !/^[^-\s#]|^-\S/m.test(text);
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = (isOneList && text.indexOf("\n- ", start + PIECE_CHARACTERS) + 1) || text.length;
    for (const { value, place } of documentsIn(file, text, start, end, aliases)) {
      yield* Array.isArray(value)
        ? value.map((item, index) => ({ value: item, place: place.at(index) }))
        : [{ value, place }];
    }
  }
}

/** A piece of YAML inside another kind of file, such as a spreadsheet's cell. */
export function parseYamlValue(text: string, place: Place): Json {
  const [document, second] = parse(text);
  const problem = document?.errors[0] ?? document?.warnings[0];
  if (!document || second || problem) throw place.error(`This is not YAML: ${text}. ${problem?.message ?? ""}`);
  return toData(document, (_node, message) => place.error(message));
}

/** A YAML file with one document. */
export function readYaml(file: string, from?: Place): Placed<Json> {
  const text = readText(file, from);
  const [first, second] = documentsIn(file, text, 0, text.length, noAliases());
  if (!first) throw new InputError(`${file}:1: The file is empty.`);
  if (second) throw second.place.error("A second document starts here. Only case files can hold several.");
  return first;
}

/** The lines of a JSON Lines file, each of which holds one `noun`. */
export function readJsonLines(file: string, from: Place, noun: string): Placed<Json>[] {
  return readText(file, from)
    .split("\n")
    .flatMap((line, index) => {
      if (line.trim() === "") return [];
      const place = placeOf(file, index + 1);
      const value = parseJson(line);
      if (value === undefined) throw place.error(`This line is not JSON. Each line holds one ${noun}.`);
      return [{ value, place }];
    });
}
