import { styleText } from "node:util";
import Table from "cli-table3";
import type { Comparison } from "../compare/compare.js";
import { oneLine, shorten } from "../data/text.js";
import { RATES } from "../judge/rates.js";
import type { Summary } from "../summary/summary.js";
import { CONDITIONS } from "../verdict/conditions.js";
import { COMPARISON_HEADINGS, comparisonRows, comparisonSections } from "./comparison-content.js";
import {
  CONDITIONS_TITLE,
  costLine,
  type Headline,
  headline,
  RATE_HEADINGS,
  rateRows,
  type Section,
  scopeLines,
  sections,
  subtitle,
  untestedNotice,
  worstCaseLine,
} from "./content.js";

export interface Screen {
  readonly columns: number;
  readonly colour: boolean;
}

const COLOURS = { PASS: "green", FAIL: "red", INCONCLUSIVE: "yellow", UNGATED: "cyan" } as const;

export function paint(screen: Screen, style: Parameters<typeof styleText>[0], text: string): string {
  return screen.colour ? styleText(style, text, { validateStream: false }) : text;
}

/** One paragraph, made harmless and broken at spaces. Lines after the first hang by two. */
export function wrap({ columns }: Screen, text: string, indent = ""): string {
  const lines = [indent];
  for (const word of oneLine(text).split(" ")) {
    const line = lines.pop() ?? "";
    if (line.trim() === "") lines.push(line + word);
    else if (line.length + word.length < columns) lines.push(`${line} ${word}`);
    else lines.push(line, `${indent}  ${word}`);
  }
  return lines.join("\n");
}

export function verdictLine(screen: Screen, verdict: Headline, text: string): string {
  return wrap(screen, `${verdict} ${text}`).replace(verdict, paint(screen, ["bold", COLOURS[verdict]], verdict));
}

/** A table, or a list where a table would not fit. A cell is a list of lines. */
function table(screen: Screen, head: readonly string[], rows: readonly (readonly string[])[][]): string {
  const grid = new Table({ head: [...head], style: { head: [], border: [] } });
  grid.push(...rows.map((row) => row.map((cell) => cell.map(oneLine).join("\n"))));
  const drawn = grid.toString();
  if (drawn.indexOf("\n") <= screen.columns) return drawn;
  const item = (cell: readonly string[], index: number) =>
    index === 0 ? wrap(screen, cell.join(" ")) : wrap(screen, `${head[index]}: ${cell.join(", ")}`, "  ");
  return rows.flatMap((row) => row.map(item)).join("\n");
}

function section(screen: Screen, { title, lines }: Section): string {
  return [paint(screen, "bold", wrap(screen, title)), ...lines.map((line) => wrap(screen, line, "  "))].join("\n");
}

function comparisonBlocks(comparison: Comparison, screen: Screen): string[] {
  const rows = comparisonRows(comparison).map((row) => row.map((cell) => [cell]));
  return [
    table(screen, COMPARISON_HEADINGS, rows),
    ...comparisonSections(comparison, 50).map((each) => section(screen, each)),
  ];
}

export function comparisonText(comparison: Comparison, screen: Screen): string {
  return `${[verdictLine(screen, comparison.verdict, comparison.reason), ...comparisonBlocks(comparison, screen)].join("\n\n")}\n`;
}

export function summaryText(summary: Summary, screen: Screen): string {
  const gates = summary.gates.flatMap(({ verdict, name, reason, advice }) => [
    verdictLine(screen, verdict, `${name}. ${reason}`),
    ...(advice ? [wrap(screen, advice, "  ")] : []),
  ]);
  const notice = untestedNotice(summary);
  const hasUnmet = summary.gates.some(({ conditions }) => conditions.some(({ isMet }) => !isMet));
  const allMet =
    summary.gates.some(({ conditions }) => conditions.length > 0) && !hasUnmet && summary.verdict === "PASS"
      ? [`${CONDITIONS_TITLE}, all met: ${Object.keys(CONDITIONS).join(", ")}.`]
      : [];
  const blocks = [
    verdictLine(
      screen,
      headline(summary),
      `${summary.reason} ${shorten(summary.detail?.split("\n")[0] ?? "", 300)}`.trim(),
    ),
    notice && paint(screen, ["bold", "yellow"], wrap(screen, notice)),
    `${paint(screen, "bold", wrap(screen, `${summary.suite}: ${subtitle(summary)}`))}\n${table(screen, ["Arm", ...RATES.map((rate) => RATE_HEADINGS[rate])], rateRows(summary))}`,
    wrap(screen, worstCaseLine(summary) ?? ""),
    gates.join("\n"),
    ...sections(summary)
      .filter(({ title }) => title !== CONDITIONS_TITLE || hasUnmet)
      .map((each) => section(screen, each)),
    ...(summary.comparison ? comparisonBlocks(summary.comparison, screen) : []),
    [...allMet, ...scopeLines(summary), costLine(summary)]
      .map((line) => paint(screen, "dim", wrap(screen, line)))
      .join("\n"),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
