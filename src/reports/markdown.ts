import type { Comparison } from "../compare/compare.js";
import { oneLine, shorten } from "../data/text.js";
import { RATES } from "../judge/rates.js";
import type { Summary } from "../summary/summary.js";
import { COMPARISON_HEADINGS, comparisonRows, comparisonSections } from "./comparison-content.js";
import {
  costLine,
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

/** GitHub refuses a comment of more than 65,536 characters. */
const MOST_CHARACTERS = 60_000;

/** Text that stays text. GitHub links URLs, @names and #numbers even when escaped, so those become code. */
export function plain(text: string): string {
  return shorten(oneLine(text), 2000)
    .split(" ")
    .map((word) =>
      /:\/\/|www\.|@|#\d/i.test(word)
        ? `\`${word.replaceAll("`", "'").replaceAll("|", "¦")}\``
        : word.replace(/[\\`*_[\]<>|~&$#]/g, "\\$&"),
    )
    .join(" ");
}

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export const list = (lines: readonly string[]) =>
  lines
    .slice(0, 50)
    .map((line) => `- ${plain(line)}`)
    .join("\n") + (lines.length > 50 ? `\n- and ${lines.length - 50} more` : "");
const section = ({ title, lines }: Section) => `**${plain(title)}**\n\n${list(lines)}`;

function comparisonBlocks(comparison: Comparison): string[] {
  const rows = comparisonRows(comparison).map((row) => row.map(plain));
  return [table(COMPARISON_HEADINGS, rows), ...comparisonSections(comparison, 30).map(section)];
}

function joined(blocks: readonly (string | false)[]): string {
  let text = "";
  for (const block of blocks.filter(Boolean)) {
    if (text.length + String(block).length > MOST_CHARACTERS) return `${text}The rest is in report.html.\n`;
    text += `${block}\n\n`;
  }
  return `${text.trimEnd()}\n`;
}

export function comparisonMarkdown(comparison: Comparison): string {
  return joined([
    `## harmbound comparison: ${comparison.verdict}`,
    plain(comparison.reason),
    ...comparisonBlocks(comparison),
  ]);
}

/** For a pull-request comment or a job summary. */
export function summaryMarkdown(summary: Summary): string {
  const notice = untestedNotice(summary);
  const rates = rateRows(summary).map((row) => row.map((cell) => plain(cell.join(", "))));
  const gates = summary.gates.map(({ name, verdict, reason, advice }) => [
    plain(name),
    `**${verdict}**`,
    plain(`${reason} ${advice ?? ""}`.trim()),
  ]);
  return joined([
    `## ${plain(summary.suite)}: ${headline(summary)}`,
    plain(`${summary.reason} ${summary.detail ?? ""}`.trim()),
    notice !== undefined && `**${plain(notice)}**`,
    `${plain(subtitle(summary))}.`,
    table(["Arm", ...RATES.map((rate) => RATE_HEADINGS[rate])], rates),
    plain(worstCaseLine(summary) ?? ""),
    gates.length > 0 && table(["Gate", "Verdict", "Evidence"], gates),
    ...scopeLines(summary).map(plain),
    ...(summary.comparison ? ["### Against the baseline", ...comparisonBlocks(summary.comparison)] : []),
    ...sections(summary).map(section),
    plain(costLine(summary)),
  ]);
}
