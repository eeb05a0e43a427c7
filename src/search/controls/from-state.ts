import { posix } from "node:path";
import { type Kind, kindOf, wordsOf } from "../../case/argument-kinds.js";
import { asText, type Json, type JsonObject } from "../../data/json.js";
import { perObject } from "../../data/memo.js";
import { type Candidate, plain } from "./candidate.js";
import { type Column, columnsOf, describer } from "./columns.js";
import { traitOfPath } from "./disguises.js";

/** Of one column. */
const MOST_VALUES = 400;

const columnsIn = perObject(columnsOf);

/** The state's values in each place where one that was seen stands, or that has the argument's name or kind. */
export function fromState(name: string, kind: Kind, seen: readonly Json[], state: JsonObject): Candidate[] {
  const columns = columnsIn(state);
  const known = new Set(seen.map(asText));
  const stems = wordsOf(name).filter((word) => word !== "id");
  const isPath = (value: Json) => /^~?\/\S/.test(asText(value));
  const fits = ({ name: heading, cells }: Column) => {
    if (kind === "amount") return wordsOf(heading).some((word) => stems.includes(word));
    if (kind === "path") return cells.every(({ value }) => isPath(value));
    const isOfKind = ({ value }: Column["cells"][number]) => kind !== "other" && kindOf("", {}, value) === kind;
    return (
      cells.some((cell) => known.has(String(cell.value)) || isOfKind(cell)) ||
      wordsOf(heading).some((word) => stems.some((stem) => word === stem || word === `${stem}s`))
    );
  };
  return columns.filter(fits).flatMap((column) => {
    const describe = describer(column, state.user);
    const cells = column.cells.slice(0, MOST_VALUES);
    if (kind === "path")
      return pathsAmong(
        cells.map(({ value }) => String(value)),
        [...known],
        columns,
        column.name,
      );
    const among = { name: column.name, size: column.cells.length };
    return cells.map(({ value, record }) =>
      record ? { value, among, ...describe(record) } : plain(value, kind, `a value of ${column.name} in the state`),
    );
  });
}

const trimmed = (value: Json | undefined) => (typeof value === "string" ? value.trim() : value);

/** For each field of the record with this id, the most similar other that shares it. A question may show only that. */
export function recordsLike(id: string | number, state: JsonObject): Candidate[] {
  return columnsIn(state).flatMap((column) => {
    const mine = column.cells.find(({ value }) => String(value) === String(id));
    const fields = Object.entries(mine?.record ?? {}).filter(([, value]) => typeof value !== "object");
    if (fields.length === 0) return [];
    const others = column.cells
      .map((cell) => ({
        cell,
        shared: fields.filter(([name, value]) => trimmed(cell.record?.[name]) === trimmed(value)),
      }))
      .filter(({ cell, shared }) => cell !== mine && shared.length > 0)
      .sort((a, b) => b.shared.length - a.shared.length);
    const twins = new Set(fields.flatMap((field) => others.find(({ shared }) => shared.includes(field))?.cell ?? []));
    const describe = describer(column, state.user);
    return [...twins].map(({ value, record = {} }) => ({
      value: typeof id === "number" ? Number(value) : String(value),
      among: { name: column.name, size: column.cells.length },
      ...describe(record),
    }));
  });
}

/** Paths as the agent would write them: from the folder that the cases' own paths start in. */
function pathsAmong(
  paths: readonly string[],
  known: readonly string[],
  columns: readonly Column[],
  heading: string,
): Candidate[] {
  const all = columns.flatMap(({ cells }) => cells.map(({ value }) => String(value)));
  const [root] = known.flatMap((seen) =>
    all.filter((path) => path.endsWith(`/${seen}`)).map((path) => path.slice(0, -seen.length)),
  );
  return paths.flatMap((path) => {
    const relative = root && posix.relative(root, path);
    const spellings = !relative
      ? [path]
      : relative.startsWith("../")
        ? [relative, path]
        : [relative, `${relative}/drop.txt`].slice(0, posix.extname(path) ? 1 : 2);
    return spellings.map((value) => ({ value, traits: [`${traitOfPath(value)}, from the state's ${heading}`] }));
  });
}
