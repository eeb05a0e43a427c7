import type { Comparison, RateComparison } from "../../compare/compare.js";
import { counted } from "../../data/text.js";
import type { Run } from "../../log/run.js";
import { agentName } from "../../summary/arm.js";
import { threshold } from "../../verdict/wording.js";
import { COMPARISON_HEADINGS, comparisonRows, comparisonSections, differenceText } from "../comparison-content.js";
import { timeText } from "../content.js";
import { ArmName, type Gates, gatedFirst } from "./arms.js";
import { COUNTS } from "./case-counts.js";
import { caseList } from "./cases.js";
import { page } from "./page.js";
import { Badge, CaseLinks, Count, Lines, Masthead, Section, Table, VerdictBanner } from "./parts.js";
import { along, type Scale, spanFor } from "./scale.js";

/** Cases named beside a count, whose link lists them all. */
const MOST_CASES = 6;
const MOVES = { worse: "Got worse", better: "Got better" } as const;
const UNPAIRED = "Not compared";

function Change({ result, scale, margin }: { result: RateComparison; scale: Scale; margin: number }) {
  const { difference, rate, verdict } = result;
  const limit = along(scale, rate === "completed" ? -margin : margin);
  return (
    <div class={`change ${verdict}`}>
      <span>{differenceText(result)}</span>
      {difference && (
        <svg class="chart" height="20" aria-hidden="true">
          <line class="track" x2="100%" y1="10" y2="10" />
          <line class="zero" x1="50%" x2="50%" y2="20" />
          <line class="bound" x1={along(scale, difference.lower)} x2={along(scale, difference.upper)} y1="10" y2="10" />
          <line class="limit" x1={limit} x2={limit} y2="20" />
          <circle class="dot" cx={along(scale, difference.value)} cy="10" r="4.5" />
        </svg>
      )}
    </div>
  );
}

function Moved({ results, way }: { results: readonly RateComparison[]; way: keyof typeof MOVES }) {
  const moved = results.filter((result) => result[way].length > 0);
  if (moved.length === 0) return null;
  return (
    <li class="card">
      <h3>{MOVES[way]}</h3>
      {moved.map(({ arm, rate, [way]: ids }) => (
        <div>
          {arm}, {rate}: <Count count={ids.length} filter={{ arm, counts: COUNTS.moved(rate, way) }} />
          <CaseLinks ids={ids} most={MOST_CASES} />
        </div>
      ))}
    </li>
  );
}

/** A removed case is not in the case list, so all of those are named here. */
function Unpaired({ comparison }: { comparison: Comparison }) {
  const { removed } = comparison;
  const present = (["added", "edited"] as const).filter((why) => comparison[why].length > 0);
  if (present.length + removed.length === 0) return null;
  return (
    <li class="card">
      <h3>{UNPAIRED}</h3>
      {present.map((why) => (
        <div>
          <Count count={comparison[why].length} filter={{ counts: COUNTS.unpaired(why) }} /> {why}
          <CaseLinks ids={comparison[why]} most={MOST_CASES} />
        </div>
      ))}
      {removed.length > 0 && (
        <details>
          <summary>{counted(removed.length, "case")} removed</summary>
          <p class="ids">
            {removed.map((id) => (
              <span>{id}</span>
            ))}
          </p>
        </details>
      )}
    </li>
  );
}

/** Each rate before and after, the cases that moved, and what differed between the two runs. */
export function ComparisonView({ comparison, gates }: { comparison: Comparison; gates: Gates }) {
  const { margin, baseStartedAt } = comparison;
  const results = gatedFirst(comparison.results, gates, ({ arm }) => arm);
  const span = spanFor([margin, ...results.flatMap(({ difference }) => Object.values(difference ?? {}))]);
  const texts = comparisonRows({ ...comparison, results });
  const rows = results.map(
    (result, index) =>
      texts[index]?.map((text, column) => {
        if (column === 0) return <ArmName name={result.arm} gates={gates} />;
        if (text === result.verdict && result.decides) return <Badge verdict={result.verdict} />;
        return text === differenceText(result) ? (
          <Change result={result} scale={[-span, span]} margin={margin} />
        ) : (
          text
        );
      }) ?? [],
  );
  const rest = comparisonSections(comparison, MOST_CASES).filter(
    ({ title }) => ![MOVES.worse, MOVES.better, UNPAIRED].includes(title),
  );
  const note = `Paired case by case with the run of ${timeText(baseStartedAt)}. The dot is the change and the band its interval. The faint line is no change, and the strong one a worsening of ${threshold(margin)}.`;
  return (
    <Section id="comparison" title="Against the base run" note={note}>
      {rows.length > 0 && <Table head={COMPARISON_HEADINGS} rows={rows} />}
      <ul class="cards moves">
        <Moved results={results} way="worse" />
        <Moved results={results} way="better" />
        <Unpaired comparison={comparison} />
        {rest.map(({ title, lines }) => (
          <li class="card">
            <h3>{title}</h3>
            <Lines lines={lines} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

/** A page for a comparison, with the cases and traces of the new run. */
export function comparisonHtml(comparison: Comparison, run: Run): string[] {
  const { suite, startedAt, arms, gates } = run.header;
  const cases = caseList(run, comparison);
  return page(
    `${comparison.verdict}: ${suite}, compared`,
    <main>
      <Masthead kind="comparison" title={suite}>
        The new run, whose cases are listed below, is of {timeText(startedAt)}, on{" "}
        {[...new Set(arms.map(({ agent }) => agentName(agent)))].join(" and ")}.
      </Masthead>
      <VerdictBanner verdict={comparison.verdict} reason={comparison.reason} />
      <ComparisonView comparison={comparison} gates={gates} />
      {cases.section}
    </main>,
    cases.data,
  );
}
