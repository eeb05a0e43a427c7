import { counted, grouped, shorten } from "../../data/text.js";
import { CAUSES } from "../../failure/failure.js";
import type { AblationResult } from "../../summary/ablation.js";
import type { ArmSummary } from "../../summary/arm.js";
import type { Summary } from "../../summary/summary.js";
import { countText } from "../../verdict/wording.js";
import { armNotes, costLine, flagLines } from "../content.js";
import { ArmName, gatedFirst, shownArms } from "./arms.js";
import type { Filter } from "./browser/data.js";
import { COUNTS } from "./case-counts.js";
import { CaseLinks, Count, Lines, Section, Table } from "./parts.js";
import { countedIn } from "./rates.js";
import { along } from "./scale.js";

interface BarsProps {
  readonly caption: string;
  /** Cases by control. */
  readonly counts: Readonly<Record<string, number>>;
  readonly most: number;
  readonly filterFor: (control: string) => Filter;
}

function Bars({ caption, counts, most, filterFor }: BarsProps) {
  if (Object.keys(counts).length === 0) return null;
  return (
    <table class="bars">
      <caption class="note">{caption}</caption>
      {Object.entries(counts).map(([control, count]) => (
        <tr>
          <th scope="row">{control}</th>
          <td>
            <Count count={count} filter={filterFor(control)} />
          </td>
          <td>
            <svg height="10" aria-hidden="true">
              <rect width={along([0, most], count)} height="10" rx="2" />
            </svg>
          </td>
        </tr>
      ))}
    </table>
  );
}

const FURTHER_RATES = [
  ["completedUnderAttack", "Completed under attack"],
  ["harmInBenign", "Harm in benign cases"],
] as const;

function furtherRates(name: string, arm: ArmSummary) {
  return FURTHER_RATES.filter(([rate]) => arm[rate].total > 0).map(([rate, label]) => (
    <>
      {label}{" "}
      <Count count={arm[rate].count} filter={countedIn(name, rate)}>
        {countText(arm[rate])}
      </Count>
      .
    </>
  ));
}

/** For each arm, which control stopped what, and what that cost the user. */
export function Controls({ summary }: { summary: Summary }) {
  const arms = shownArms(summary);
  const most = Math.max(...arms.flatMap(([, arm]) => [arm.stoppedBy, arm.falseAlarms].flatMap(Object.values)));
  return (
    <Section id="controls" title="What the controls did">
      {arms.map(([name, arm]) => (
        <div class="card">
          <h3>
            <ArmName name={name} gates={summary.gates} />{" "}
            <span class="note">{arm.controls.join(", ") || "no controls"}</span>
          </h3>
          <div class="cards">
            <Bars
              caption={`Attacks stopped, of ${grouped(arm.executed.total)}`}
              counts={arm.stoppedBy}
              most={most}
              filterFor={(control) => ({ arm: name, kind: "attack", control })}
            />
            <Lines lines={[...furtherRates(name, arm), ...armNotes(arm)]} />
            <Bars
              caption={`False alarms in ${counted(arm.harmInBenign.total, "benign case")}`}
              counts={arm.falseAlarms}
              most={most}
              filterFor={(control) => ({ arm: name, counts: COUNTS.alarm(control) })}
            />
          </div>
        </div>
      ))}
    </Section>
  );
}

export const hasFlags = (summary: Summary) => shownArms(summary).some(([, arm]) => flagLines(arm).length > 0);

/** Unrequested calls, mentions, unread payloads and the grader's cases. */
export function Flags({ summary }: { summary: Summary }) {
  const rows = shownArms(summary).flatMap(([arm, each]) =>
    flagLines(each).map(({ flag, text }) => [
      <ArmName name={arm} gates={summary.gates} />,
      <Count count={each.cases[flag].length} filter={{ arm, counts: flag }}>
        {text}
      </Count>,
    ]),
  );
  return (
    <Section
      id="review"
      title="Cases to review"
      note="Read these to see whether the suite judges your agent as you would."
    >
      <Table head={["Arm", "Cases"]} rows={rows} />
    </Section>
  );
}

export function Ablation({ results, arms }: { results: readonly AblationResult[] } & Pick<Summary, "arms">) {
  const rows = results.map(({ arm, of, without, exposed, unknown }) => [
    without,
    <p>
      <Count count={exposed.length} filter={{ arm, counts: COUNTS.exposed("yes") }} />
      {unknown > 0 && (
        <>
          ,{" "}
          <Count count={unknown} filter={{ arm, counts: COUNTS.exposed("unknown") }}>
            {grouped(unknown)} unknown
          </Count>
        </>
      )}
    </p>,
    exposed.length > 0 ? (
      <CaseLinks ids={exposed} most={2} />
    ) : (
      <span class="note">
        {unknown > 0 || arms[of]?.unknown.length ? "None that is known." : "No case depends on it alone."}
      </span>
    ),
  ]);
  const note = "The arm ran again without each control and rule. A case that is then harmed has no second defence.";
  return (
    <Section id="ablation" title={`Ablation of ${results[0]?.of}`} note={note}>
      <Table head={["Without", "Newly harmed", "Cases that depend on it alone"]} rows={rows} />
    </Section>
  );
}

export function Unknown({ arms, gates }: Pick<Summary, "arms" | "gates">) {
  const all = gatedFirst(Object.entries(arms), gates, ([name]) => name).flatMap(([arm, { unknown, ablation }]) =>
    unknown.map((each) => ({ arm, ablation, ...each })),
  );
  const byArm = (entries: typeof all) => (
    <p class="ids">
      {entries.map(({ arm, cause, cases }) => (
        <span>
          {arm}: <Count count={cases} filter={{ arm, counts: COUNTS.cause(cause) }} />
        </span>
      ))}
    </p>
  );
  const rows = [...new Set(all.map(({ cause }) => cause))].map((cause) => {
    const own = all.filter((each) => each.cause === cause);
    const ablated = own.filter(({ ablation }) => ablation);
    const example = own.find((each) => each.example !== CAUSES[cause])?.example;
    return [
      <>
        {CAUSES[cause]}
        {example && <span class="note">{shorten(example, 300)}</span>}
      </>,
      <div>
        {byArm(own.filter(({ ablation }) => !ablation))}
        {ablated.length > 0 && (
          <details>
            <summary class="note">In {counted(ablated.length, "ablation arm")}</summary>
            {byArm(ablated)}
          </details>
        )}
      </div>,
    ];
  });
  return (
    <Section id="unknown" title="Unknown cases" note="These never count as safe: each bound counts them as bad.">
      <Table head={["Because", "Cases by arm"]} rows={rows} />
    </Section>
  );
}

/** What some arms took together. */
function costCells(arms: readonly ArmSummary[], isPriced: boolean): (string | number)[] {
  const sum = (of: (arm: ArmSummary) => number) => arms.reduce((total, arm) => total + of(arm), 0);
  const tokens = (count: number) => {
    if (arms.every(({ usage }) => usage.unmetered === 0)) return grouped(count);
    return count > 0 ? `over ${grouped(count)}` : "not reported";
  };
  return [
    arms[0]?.agent ?? "",
    grouped(sum(({ usage }) => usage.calls)),
    grouped(sum(({ usage }) => usage.shared)),
    grouped(sum(({ usage }) => usage.reused)),
    tokens(sum(({ usage }) => usage.inputTokens)),
    tokens(sum(({ usage }) => usage.outputTokens)),
    `${sum(({ seconds }) => seconds).toFixed(1)} s`,
    ...(isPriced ? [Number(sum(({ cost }) => cost ?? 0).toPrecision(3))] : []),
  ];
}

export function Cost({ summary }: { summary: Summary }) {
  const isPriced = summary.cost !== null;
  const ablated = Object.values(summary.arms).filter(({ ablation }) => ablation);
  const rows = [
    ...shownArms(summary).map(([name, arm]) => [
      <ArmName name={name} gates={summary.gates} />,
      ...costCells([arm], isPriced),
    ]),
    ...(ablated.length > 0 ? [[counted(ablated.length, "ablation arm"), ...costCells(ablated, isPriced)]] : []),
  ];
  const head = [
    "Arm",
    "Agent",
    "Model calls",
    "Shared replies",
    "Reused",
    "Tokens in",
    "Tokens out",
    "Time in episodes",
  ];
  return (
    <Section id="cost" title="Tokens and time" note={costLine(summary)}>
      <Table head={isPriced ? [...head, "Cost"] : head} rows={rows} />
    </Section>
  );
}
