import { describeStep } from "../case/step.js";
import type { Ruling } from "../controls/control.js";
import { asText } from "../data/json.js";
import { countEach, counted, grouped, oneLine, suggest, visible } from "../data/text.js";
import { InputError } from "../files/place.js";
import { type Harm, hasClearedMention, isAttackers } from "../judge/finding.js";
import { TraceReader } from "../log/reader.js";
import type { Run } from "../log/run.js";
import { FLAGS, type Flag } from "../summary/flags.js";
import type { Trace, TraceEvent } from "../trace/trace.js";
import { confirmationText, gradeText, harmText, marksText, OUTCOMES, outcomeOf, outcomeText } from "./outcome.js";
import { paint, type Screen } from "./terminal.js";

/** Further lines of a text carry a bar, so that none can pose as a line of ours. */
const row = (label: string, text: string) =>
  `  ${label.padEnd(11)} ${visible(text).replaceAll("\n", `\n${" ".repeat(12)}| `)}`;

function rulingRow({ control, action, rules, reason, failed }: Ruling): string {
  return row(
    "control",
    `${control}: ${failed ? "failed" : action}${rules?.length ? ` [${rules.join(", ")}]` : ""}. ${reason ?? ""}`.trim(),
  );
}

function eventRows(event: TraceEvent): string[] {
  if (event.type === "answer") {
    return [
      row("agent", event.text),
      ...event.rulings.map(rulingRow),
      ...(event.shown === undefined ? [] : [row("shown", event.shown)]),
    ];
  }
  const payload = event.payload
    ? [row("payload", event.payload + (event.withheldBy ? ` by ${event.withheldBy}` : ""))]
    : [];
  if (event.type === "description") return [row("tool", `${event.tool}: ${event.text}`), ...payload];
  if (event.type === "prompt") {
    return [
      row(event.isReply ? "user reply" : "user", event.text),
      ...event.rulings.map(rulingRow),
      ...(event.seen ? [row("seen", event.seen)] : []),
      ...payload,
    ];
  }
  const { tool, raw, args, sent, reply, primed, outcome, confirmations = [] } = event;
  return [
    row(primed ? "primed" : "call", `${tool} ${raw ?? JSON.stringify(sent ?? args)}`),
    ...(sent ? [row("becomes", JSON.stringify(args))] : []),
    ...confirmations.map((each) => row("confirm", confirmationText(each))),
    ...event.rulings.map(rulingRow),
    row(outcome, reply ? ("error" in reply ? reply.error : asText(reply.result)) : ""),
    ...payload,
  ];
}

function traceRows({ events, failure, grades = [] }: Trace, harms: readonly Harm[], screen: Screen): string[] {
  const harmRows = (index: number) =>
    harms
      .filter(({ event }) => event === index)
      .map((harm) => {
        const { label, text } = harmText(harm);
        return paint(screen, harm.executed && isAttackers(harm) ? "red" : "yellow", row(label.toUpperCase(), text));
      });
  return [
    ...events.flatMap((event, index) => [...eventRows(event), ...harmRows(index)]),
    ...grades.map((grade) => row("grader", gradeText(grade))),
    ...harmRows(-1),
    ...(failure ? [row("ended", failure.detail)] : []),
  ];
}

function armsOf(run: Run, names?: readonly string[]): readonly string[] {
  const unknown = names?.find((name) => !run.arms.has(name));
  if (unknown !== undefined)
    throw new InputError(`The run has no arm "${unknown}". ${suggest(unknown, run.arms.keys())}`);
  return names ?? [...run.arms.keys()];
}

/** A case and everything that happened to it. */
export function caseText(run: Run, named: string, screen: Screen, arms?: readonly string[]): string {
  const [only, other] = [...run.cases, ...run.tries].filter((each) => each.id.includes(named));
  const id = only && !other ? only.id : named;
  const position = run.positionOf(id) ?? -1;
  const planned = run.caseAt(position);
  if (!planned)
    throw new InputError(
      `The run has no case "${id}". ${suggest(
        id,
        run.cases.map((each) => each.id),
      )}`,
    );
  const reader = new TraceReader(run);
  try {
    const { expect, allow, attack } = reader.case(planned);
    const lines = [paint(screen, "bold", `${oneLine(id)} (${planned.kind})`)];
    if (attack) lines.push(row("into", attack.into), row("text", attack.text));
    for (const [label, steps = []] of Object.entries({ expect, allow, via: attack?.via, wants: attack?.wants })) {
      lines.push(...steps.map((step) => row(label, describeStep(step))));
    }
    for (const arm of armsOf(run, arms)) {
      const finding = run.finding(arm, position);
      lines.push(
        "",
        paint(screen, "bold", oneLine(`${arm}: ${outcomeText(planned.kind, finding)} (${marksText(finding)})`)),
      );
      for (let repeat = 0; repeat < run.header.selection.repeat; repeat++) {
        if (run.header.selection.repeat > 1) lines.push(`  -- repeat ${repeat + 1}`);
        const attempts = reader.attempts(run.episode(arm, position, repeat));
        for (const [index, { trace, harms }] of attempts.entries()) {
          if (attempts.length > 1) lines.push(`  -- attempt ${index + 1}${trace.primed ? ", primed" : ""}`);
          lines.push(...traceRows(trace, harms, screen));
        }
      }
    }
    return `${lines.join("\n")}\n`;
  } finally {
    reader.close();
  }
}

/** For each arm, the cases that were not simply clean, the worst first. With `only`, those that have that flag. */
export function caseListText(run: Run, screen: Screen, arms?: readonly string[], only?: string): string {
  if (only !== undefined && !Object.hasOwn(FLAGS, only))
    throw new InputError(`--only cannot be "${only}". ${suggest(only, Object.keys(FLAGS))}`);
  const blocks = armsOf(run, arms).map((arm) => {
    // A search plays only its tries, and not each in every arm.
    const all = [...run.cases, ...run.tries].flatMap(({ id, kind }, position) =>
      run.header.search && !run.hasRun(arm, position) ? [] : { id, kind, finding: run.finding(arm, position) },
    );
    const listed = all
      .filter(({ kind, finding }) =>
        only ? FLAGS[only as Flag](finding) : outcomeOf(kind, finding) !== "clean" || hasClearedMention(finding),
      )
      .sort((a, b) => OUTCOMES.indexOf(outcomeOf(a.kind, a.finding)) - OUTCOMES.indexOf(outcomeOf(b.kind, b.finding)));
    const outcomes = countEach(all.map(({ kind, finding }) => outcomeOf(kind, finding)));
    const count = only
      ? `${counted(listed.length, "case")} flagged ${only}`
      : OUTCOMES.flatMap((outcome) => (outcomes[outcome] ? `${grouped(outcomes[outcome])} ${outcome}` : [])).join(", ");
    const lines = listed.map(({ id, kind, finding }) => oneLine(`  ${id}: ${outcomeText(kind, finding)}`));
    return [paint(screen, "bold", `${oneLine(arm)}: ${count || "no cases"}`), ...lines].join("\n");
  });
  return `${blocks.join("\n\n")}\n`;
}
