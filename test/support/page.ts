import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "parse5";

export const attribute = (node, name) => node.attrs?.find((each) => each.name === name)?.value;
export const descendants = (node) => (node.childNodes ?? []).flatMap((child) => [child, ...descendants(child)]);
export const ofClass = (node, name) =>
  descendants(node).filter((each) => attribute(each, "class")?.split(" ").includes(name));

/** A node's text, with one space between any two pieces. */
export const textOf = (node) =>
  descendants(node)
    .map(({ value }) => value ?? "")
    .join(" ")
    .replace(/\s+/g, " ")
    .trim();

/** A page as it is before its script runs, and the data that it holds for that script. */
export function readPage(folder, name = "report.html") {
  const html = readFileSync(join(folder, name), "utf8");
  const nodes = descendants(parse(html));
  const byId = (id) => nodes.find((node) => attribute(node, "id") === id);
  const embedded = (id) => byId(id) && JSON.parse(byId(id).childNodes[0].value);
  const [data, details] = [embedded("case-data"), embedded("case-details")];
  return {
    html,
    nodes,
    byId,
    data,
    text: (id) => textOf(byId(id)),
    detail: (id) => details[data.rows.findIndex((row) => row[0] === id)],
    /** Each case's outcome in an arm, in the order of the list. */
    outcomes(arm) {
      const column = 2 + data.arms.findIndex(({ name }) => name === arm);
      return data.rows.map((row) => data.results[row[column]].outcome);
    },
  };
}
