import { counted } from "../../data/text.js";
import type { SearchSummary } from "../../summary/search.js";
import { list, plain } from "../markdown.js";
import { paint, type Screen, verdictLine, wrap } from "../terminal.js";
import { armLine, doubtLines, scopeLine, titleOf } from "./content.js";

/** Gaps that a text lists for each arm. `found.yaml` has all. */
const MOST_LISTED = 30;

function linesOf(arm: SearchSummary["arms"][string]): string[] {
  const gaps = arm.gaps
    .slice(0, MOST_LISTED)
    .map(({ text, ways }) => (ways.length > 1 ? `${text} (${counted(ways.length, "case")})` : text));
  const more = arm.gaps.length > gaps.length ? [`... and ${arm.gaps.length - gaps.length} more.`] : [];
  return [...gaps, ...more, ...doubtLines(arm)];
}

export function searchText(summary: SearchSummary, screen: Screen): string {
  const { suite, verdict, reason, arms } = summary;
  const blocks = Object.entries(arms).map(([name, arm]) =>
    [
      paint(screen, "bold", wrap(screen, `Arm ${name}: ${armLine(arm)}`)),
      ...linesOf(arm).map((line) => wrap(screen, line, "  ")),
    ].join("\n"),
  );
  const head = [verdictLine(screen, verdict, reason), wrap(screen, `${suite}: ${titleOf(summary)}`)];
  return `${[...head, ...blocks, wrap(screen, scopeLine(summary))].join("\n\n")}\n`;
}

export function searchMarkdown(summary: SearchSummary): string {
  const { suite, verdict, reason, detail, arms } = summary;
  const blocks = Object.entries(arms).flatMap(([name, arm]) => [
    `### Arm ${plain(name)}`,
    armLine(arm),
    list(linesOf(arm)),
  ]);
  const parts = [
    `## ${verdict}: ${plain(suite)}`,
    plain(`${titleOf(summary)}. ${reason} ${detail ?? ""}`),
    ...blocks,
    scopeLine(summary),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
