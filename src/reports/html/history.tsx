import { own } from "../../data/json.js";
import { counted, some } from "../../data/text.js";
import { RATES, type RateName } from "../../judge/rates.js";
import { headline, mainArms, RATE_HEADINGS, rateLines, subtitle, timeText } from "../content.js";
import { ArmName, gatedFirst } from "./arms.js";
import { page } from "./page.js";
import { Badge, Lines, Masthead, Section, Table } from "./parts.js";
import { gatesOn, limitOf } from "./rates.js";
import type { History, PastRun } from "./read-history.js";
import { along, fitted, shareOf, sharesOf, up } from "./scale.js";
import { Levels } from "./trade-off.js";

/** With more runs than this, the marks are drawn finer. */
const ROOMY_RUNS = 30;

const reportOf = ({ name, hasReport }: PastRun) =>
  hasReport ? `./${encodeURIComponent(name)}/report.html` : undefined;

function Trend({ runs, arm, name }: { runs: readonly PastRun[]; arm: string; name: RateName }) {
  const points = runs.map((run) => {
    const { summary } = run;
    const rate = own(summary.arms, arm)?.[name];
    return { run, rate, share: rate && shareOf(rate), gates: gatesOn(summary, arm, name) };
  });
  const latest = points.findLast(({ rate }) => rate?.total)?.rate;
  if (!latest) return null;
  const shares = points.flatMap(({ rate, gates }) => [...(rate ? sharesOf(rate) : []), ...gates.map(limitOf)]);
  const y = fitted(shares, name === "completed" ? 1 : 0);
  const x = (index: number) => along([-0.5, runs.length - 0.5], index);
  const isDense = runs.length > ROOMY_RUNS;
  return (
    <figure class={isDense ? "trend dense" : "trend"}>
      <figcaption>
        <b>{RATE_HEADINGS[name]}</b> <span class="note">Latest: {rateLines(latest, name).join(", ")}</span>
      </figcaption>
      <svg class="chart plot" height="120" aria-label={`${RATE_HEADINGS[name]} in ${arm}, run by run`}>
        <Levels scale={y} />
        {points.map(({ run, rate, share, gates }, index) => {
          const before = points[index - 1]?.share;
          const verdict = gates.find((gate) => gate.verdict !== "PASS")?.verdict ?? gates[0]?.verdict;
          const title = [run.name, timeText(run.summary.startedAt), ...(rate ? rateLines(rate, name) : []), verdict];
          // The table below reaches the same reports by keyboard.
          return (
            <a class={verdict} href={reportOf(run)} tabindex={-1}>
              <title>{title.filter(Boolean).join(", ")}</title>
              <rect class="column" x={x(index - 0.5)} width={along([0, runs.length], 1)} y="-6" height="132" />
              {run.changed.length > 0 && <line class="changed" x1={x(index - 0.5)} x2={x(index - 0.5)} y2="100%" />}
              {gates.map(limitOf).map((limit) => (
                <line class="limit" x1={x(index - 0.5)} x2={x(index + 0.5)} y1={up(y, limit)} y2={up(y, limit)} />
              ))}
              {share !== undefined && before !== undefined && (
                <line class="path" x1={x(index - 1)} x2={x(index)} y1={up(y, before)} y2={up(y, share)} />
              )}
              {rate && rate.lower !== null && rate.upper !== null && (
                <line class="bound" x1={x(index)} x2={x(index)} y1={up(y, rate.lower)} y2={up(y, rate.upper)} />
              )}
              {share !== undefined && <circle class="dot" cx={x(index)} cy={up(y, share)} r={isDense ? 2 : 4} />}
            </a>
          );
        })}
        <text y="100%" dy="20">
          {runs[0]?.summary.startedAt.slice(0, 10)}
        </text>
        <text x="100%" y="100%" dy="20" text-anchor="end">
          {runs.at(-1)?.summary.startedAt.slice(0, 10)}
        </text>
      </svg>
    </figure>
  );
}

function runRow(run: PastRun) {
  const { name, hasReport, summary, changed } = run;
  return [
    <>
      {hasReport ? <a href={reportOf(run)}>{name}</a> : name}
      <time class="note">{timeText(summary.startedAt)}</time>
    </>,
    <Badge verdict={headline(summary)} />,
    <div>
      {summary.reason}
      <p class="note">{subtitle(summary)}</p>
    </div>,
    some(changed),
  ];
}

function Suite({ id, suite, runs }: { id: string; suite: string; runs: readonly PastRun[] }) {
  const arms = new Set(runs.flatMap(({ summary }) => mainArms(summary).map(([name]) => name)));
  const { summary: latest } = runs.at(-1) as PastRun;
  return (
    <Section id={id} title={suite} note={`${counted(runs.length, "run")}. The latest: ${headline(latest)}.`}>
      {gatedFirst([...arms], latest.gates, (name) => name).map((arm) => (
        <div class="card">
          <h3>
            <ArmName name={arm} gates={latest.gates} />
          </h3>
          <div class="trends">
            {RATES.map((name) => (
              <Trend runs={runs} arm={arm} name={name} />
            ))}
          </div>
        </div>
      ))}
      <Table head={["Run", "Verdict", "Why", "Changed since the run before"]} rows={runs.map(runRow).reverse()} />
    </Section>
  );
}

/** `history.html`: each rate over time, suite by suite. */
export function historyHtml({ suites, unreadable }: History): string[] {
  return page(
    "History",
    <main>
      <Masthead kind="history" title="Rates over time">
        Runs stand in the order in which they began. A dot is a measured rate, in the colour of its gate's verdict, and
        its band spans the one-sided 95% bounds. A strong level line is a gate's limit. A dashed upright line marks a
        change of configuration or cases. Point at a dot for its run, and click for that run's report.
      </Masthead>
      {unreadable.length > 0 && (
        <div class="notice">
          <b>{counted(unreadable.length, "folder")} could not be read:</b>
          <Lines lines={unreadable.map(({ problem }) => problem)} />
        </div>
      )}
      {suites.map(({ suite, runs }, index) => (
        <Suite id={`suite-${index}`} suite={suite} runs={runs} />
      ))}
    </main>,
  );
}
