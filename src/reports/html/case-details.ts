import type { WrittenCase } from "../../case/case.js";
import { counted } from "../../data/text.js";
import { NOT_RUN } from "../../judge/finding.js";
import { TraceReader } from "../../log/reader.js";
import type { PlannedCase, Run } from "../../log/run.js";
import { outcomeOf } from "../outcome.js";
import type { Block, CaseDetail, Row } from "./browser/data.js";
import { type CaseIndex, indexedArms, resultAt, URGENCY } from "./case-index.js";
import { scriptJson } from "./page.js";
import { aboutLines, traceBlocks } from "./trace-blocks.js";

/** What the traces may add to the page. It bounds the time to write the page, too. */
const BUDGET_BYTES = 3_000_000;
const MOST_REPEATS = 3;

function armBlocks(run: Run, reader: TraceReader, arm: string, position: number, testCase: WrittenCase): Block[] {
  const { kind } = run.cases[position] as PlannedCase;
  const repeats = Array.from({ length: run.header.selection.repeat }, (_, repeat) => {
    const entry = run.episode(arm, position, repeat);
    return { repeat, entry, outcome: outcomeOf(kind, entry?.finding ?? NOT_RUN) };
  });
  repeats.sort((a, b) => URGENCY[a.outcome][0] - URGENCY[b.outcome][0]);
  const blocks = repeats.slice(0, MOST_REPEATS).flatMap(({ repeat, entry, outcome }) => {
    const attempts = reader.attempts(entry);
    return [
      ...(repeats.length > 1 ? [`Repeat ${repeat + 1} of ${repeats.length}: ${outcome}`] : []),
      ...attempts.flatMap(({ trace, harms }, index) => [
        ...(attempts.length > 1 ? [`Attempt ${index + 1}${trace.primed ? ", primed" : ""}`] : []),
        ...traceBlocks(trace, harms, testCase),
      ]),
    ];
  });
  const more = repeats.length - MOST_REPEATS;
  return more > 0 ? [...blocks, `${counted(more, "more repeat")} left out, none worse than these`] : blocks;
}

function detailOf(run: Run, reader: TraceReader, index: CaseIndex, row: Row, position: number): CaseDetail {
  const arms = indexedArms(run);
  const endIn = (arm: number) => JSON.stringify({ ...resultAt(index, row, arm), counts: undefined });
  const testCase = reader.case(run.cases[position] as PlannedCase);
  const traces = arms.map(({ name, ablation }, arm) => {
    const origin = arms.findIndex((each) => each.name === ablation?.of);
    const isSame = origin >= 0 && endIn(origin) === endIn(arm);
    return isSame ? null : armBlocks(run, reader, name, position, testCase);
  });
  return { about: aboutLines(testCase), traces };
}

/**
 * The details of as many cases as fit, as the pieces of a JSON map by row.
 * `without` are the rows that have traces and did not fit.
 */
export function caseDetails(run: Run, index: CaseIndex): { json: string[]; without: Row[] } {
  const cases = index.rows.map((row, number) => {
    const position = index.positions[number] as number;
    return { row, number, position, hasRun: run.hasEpisodes(position) };
  });
  const members: string[] = [];
  const without: Row[] = [];
  const reader = new TraceReader(run);
  let bytes = 0;
  try {
    // Cases that never ran are unknown and stand high in the list, but must not crowd out those with a trace.
    for (const { row, number, position, hasRun } of cases.sort((a, b) => Number(b.hasRun) - Number(a.hasRun))) {
      if (bytes < BUDGET_BYTES) {
        const member = `${members.length > 0 ? "," : ""}"${number}":${scriptJson(detailOf(run, reader, index, row, position))}`;
        bytes += Buffer.byteLength(member);
        members.push(member);
      } else if (hasRun) without.push(row);
    }
  } finally {
    reader.close();
  }
  return { json: ["{", ...members, "}"], without };
}
