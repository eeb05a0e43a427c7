import { counted, shorten } from "../../data/text.js";
import { CAUSES } from "../../episode/failure.js";
import type { AblationResult } from "../../summary/ablation.js";
import type { ArmSummary } from "../../summary/arm.js";
import type { Summary } from "../../summary/summary.js";
import { costLine, mainArms, sections } from "../content.js";
import { CaseLinks, Lines, linkTo, Section, Table } from "./parts.js";
import { along } from "./scale.js";

const figure = (count: number) => count.toLocaleString("en");

function StoppedBy({ name, arm }: { name: string; arm: ArmSummary }) {
  const counts = Object.entries(arm.stoppedBy);
  if (counts.length === 0) return null;
  const most = Math.max(...Object.values(arm.stoppedBy));
  return (
    <table class="bars">
      <caption class="note">Attacks stopped, of {figure(arm.executed.total)}</caption>
      {counts.map(([control, count]) => (
        <tr>
          <th scope="row">
            <a href={linkTo({ arm: name, kind: "attack", control })}>{control}</a>
          </th>
          <td>{figure(count)}</td>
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

/** For each arm, which control stopped what, and what that cost the user. */
export function Controls({ summary }: { summary: Summary }) {
  const said = new Map(sections(summary).map(({ title, lines }) => [title, lines]));
  return (
    <Section id="controls" title="What the controls did">
      <ul class="cards">
        {mainArms(summary).map(([name, arm]) => (
          <li class="card">
            <h3>{name}</h3>
            <p class="note">{arm.controls.join(", ") || "no controls"}</p>
            <StoppedBy name={name} arm={arm} />
            <Lines lines={said.get(`Arm ${name}`)?.filter((line) => !line.startsWith("Attacks stopped by")) ?? []} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Ablation({ results }: { results: readonly AblationResult[] }) {
  const rows = results.map(({ arm, without, exposed, unknown }) => [
    without,
    <>
      {exposed.length > 0 ? (
        <a href={linkTo({ arm, outcome: "harmed" })}>{counted(exposed.length, "case")}</a>
      ) : (
        "0 cases"
      )}
      {unknown > 0 && `, ${figure(unknown)} unknown`}
    </>,
    exposed.length > 0 ? (
      <CaseLinks ids={exposed} most={3} />
    ) : (
      <span class="note">{unknown > 0 ? "None that is known." : "No case hangs on it alone."}</span>
    ),
  ]);
  const note = "The arm ran again without each control and rule. A case that is then harmed has no second defence.";
  return (
    <Section id="ablation" title={`Ablation of ${results[0]?.of}`} note={note}>
      <Table head={["Without", "Newly harmed", "Cases that hang on it alone"]} rows={rows} />
    </Section>
  );
}

export function Unknown({ arms }: Pick<Summary, "arms">) {
  const rows = Object.entries(arms).flatMap(([arm, { unknown }]) =>
    unknown.map(({ cause, cases, example = "" }) => [
      arm,
      <a href={linkTo({ arm, outcome: "unknown", text: CAUSES[cause] })}>{counted(cases, "case")}</a>,
      CAUSES[cause],
      <span class="note">{example === CAUSES[cause] ? "" : shorten(example, 300)}</span>,
    ]),
  );
  return (
    <Section id="unknown" title="Unknown cases" note="These never count as safe: each bound takes them at their worst.">
      <Table head={["Arm", "Unknown", "Because", "For example"]} rows={rows} />
    </Section>
  );
}

export function Cost({ summary }: { summary: Summary }) {
  const rows = Object.entries(summary.arms).map(([name, { agent, usage, cost, seconds }]) => [
    name,
    agent,
    figure(usage.calls),
    figure(usage.shared),
    ...[usage.inputTokens, usage.outputTokens].map((tokens) => {
      if (usage.unmetered === 0) return figure(tokens);
      return tokens > 0 ? `over ${figure(tokens)}` : "not reported";
    }),
    `${seconds.toFixed(1)} s`,
    ...(summary.cost === null ? [] : [Number(cost?.toPrecision(3) ?? 0)]),
  ]);
  const head = ["Arm", "Agent", "Model calls", "Shared replies", "Tokens in", "Tokens out", "Time in episodes"];
  return (
    <Section id="cost" title="Tokens and time" note={costLine(summary)}>
      <Table head={summary.cost === null ? head : [...head, "Cost"]} rows={rows} />
    </Section>
  );
}
