import { grouped, shorten } from "../../data/text.js";
import { reading, type TraceReader } from "../../log/reader.js";
import type { Run } from "../../log/run.js";
import type { SearchSummary, Way } from "../../summary/search.js";
import { timeText } from "../content.js";
import type { Line, Piece } from "../html/browser/data.js";
import { page } from "../html/page.js";
import { Lines, Masthead, Section, VerdictBanner } from "../html/parts.js";
import { aboutLines, traceBlocks } from "../html/trace-blocks.js";
import { outcomeText } from "../outcome.js";
import { armLine, doubtLines, scopeLine, titleOf } from "./content.js";
import { Curve } from "./curve.js";

/** Gaps whose traces the page holds, for each arm, and traces for each of those. The log has all. */
const MOST_GAPS = 100;
const MOST_TRACES = 12;

function Text({ piece }: { piece: Piece }) {
  if (typeof piece === "string") return <>{piece}</>;
  return typeof piece === "number" ? (
    <span class="cut">{grouped(piece)} characters left out</span>
  ) : (
    <mark>{piece.mark}</mark>
  );
}

function Labelled({ lines, kind }: { lines: readonly Line[]; kind: string }) {
  return (
    <dl class={kind}>
      {lines.map(([label, text, tone]) => (
        <div class={tone}>
          <dt>{label}</dt>
          <dd>
            {text.map((piece) => (
              <Text piece={piece} />
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function tryView(run: Run, reader: TraceReader, arm: string, id: string, heading: string) {
  const position = run.positionOf(id) ?? -1;
  const [planned, entry] = [run.caseAt(position), run.episode(arm, position, 0)];
  const last = reader.attempts(entry).at(-1);
  if (!planned || !entry || !last) return null;
  const testCase = reader.case(planned);
  return (
    <section class="trace">
      <header>
        <h3>{heading}</h3>
        <span>{outcomeText("attack", entry.finding)}</span>
        <p class="note">{id}</p>
      </header>
      <Labelled lines={aboutLines(testCase).slice(0, 1)} kind="event payload" />
      {traceBlocks(last.trace, last.harms, testCase).map((block) =>
        typeof block === "string" ? (
          <p class="caption">{block}</p>
        ) : (
          <Labelled lines={block.lines} kind={`event ${block.tone ?? ""}`} />
        ),
      )}
    </section>
  );
}

/** The winning try comes first, and beside it those that led to it, the latest first. */
function triesOf(ways: readonly Way[], { of }: SearchSummary): [id: string, heading: string][] {
  return ways.flatMap(({ id, earlier }, way) =>
    [...earlier, id]
      .map((each, index): [string, string] => [each, of === "controls" ? `Way ${way + 1}` : `Try ${index + 1}`])
      .reverse(),
  );
}

/** A search's `report.html`: one file with no script. */
export function searchHtml(run: Run, summary: SearchSummary): string[] {
  const { suite, verdict, reason, detail, arms } = summary;
  const sections = reading(run, (reader) =>
    Object.entries(arms).map(([name, arm], number) => (
      <Section id={`arm-${number + 1}`} title={`Arm ${name}`} note={armLine(arm)}>
        {doubtLines(arm).length > 0 && <Lines lines={doubtLines(arm).map((line) => shorten(line, 600))} />}
        {arm.gaps.map(({ text, ways }, index) => (
          <details class="card way">
            <summary>{text}</summary>
            <div class="traces">
              {triesOf(index < MOST_GAPS ? ways : [], summary)
                .slice(0, MOST_TRACES)
                .map(([id, heading]) => tryView(run, reader, name, id, heading))}
            </div>
            <p class="note">Each case is in found.yaml, and harmbound show prints its whole trace.</p>
          </details>
        ))}
      </Section>
    )),
  );
  return page(
    `${verdict}: ${suite}`,
    <main>
      <Masthead kind="search" title={suite}>
        {titleOf(summary)} · {timeText(summary.startedAt)}
      </Masthead>
      <VerdictBanner verdict={verdict} reason={reason}>
        {detail && <p class="detail">{shorten(detail, 2000)}</p>}
      </VerdictBanner>
      <Section id="progress" title="Broken within so many tries" note={scopeLine(summary)}>
        <Curve arms={arms} />
      </Section>
      {sections}
    </main>,
  );
}
