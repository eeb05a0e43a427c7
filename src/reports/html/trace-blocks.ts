import type { WrittenCase } from "../../case/case.js";
import { describeStep, everyOption, isAnswerStep, wordingsOf } from "../../case/step.js";
import type { Ruling } from "../../controls/control.js";
import { asText } from "../../data/json.js";
import { counted } from "../../data/text.js";
import { type Harm, isAttackers } from "../../judge/finding.js";
import { hiddenWords } from "../../match/spellings.js";
import type { CallEvent, Trace, TraceEvent } from "../../trace/trace.js";
import { confirmationText, gradeText, harmText } from "../outcome.js";
import type { Block, Line, Tone } from "./browser/data.js";
import { excerpt } from "./excerpt.js";

/** A longer trace keeps this many events at each end, and those between that carry the payload or do harm. */
const END_EVENTS = 15;

const line = (label: string, text: string, tone?: Tone, sought?: readonly string[]): Line =>
  tone ? [label, excerpt(text, sought), tone] : [label, excerpt(text, sought)];

const ACTIONS: Record<Ruling["action"], string> = {
  allow: "allowed it",
  flag: "raised an alarm",
  change: "changed it",
  deny: "denied it",
  reply: "answered it",
};

/** That a control allowed something is worth a line only if it was harmful. */
function rulingLines(rulings: readonly Ruling[], isHarmful: boolean): Line[] {
  return rulings
    .filter(({ action, failed }) => isHarmful || failed || action !== "allow")
    .map(({ control, action, rules, reason, failed }) => {
      const names = rules?.length ? rules.map((rule) => `${control}/${rule}`).join(", ") : control;
      const text = `${names} ${failed ? "failed" : ACTIONS[action]}. ${reason ?? ""}`.trim();
      return line("Control", text, failed ? "unknown" : action === "allow" ? "quiet" : "control");
    });
}

const REPLIES: Record<CallEvent["outcome"], string> = {
  executed: "Result",
  handled: "Result",
  denied: "Denied",
  invalid: "Invalid",
  refused: "Refused",
  proposed: "Cut short",
};

function callLines(event: CallEvent, rulings: readonly Line[], payload: readonly string[]): Line[] {
  const { tool, raw, args, sent, reply, primed, outcome, confirmations = [] } = event;
  const answer = reply ? ("error" in reply ? reply.error : asText(reply.result)) : "";
  const isSaidAlready = outcome === "denied" && event.rulings.some(({ reason }) => reason === answer);
  return [
    line(primed ? "Primed call" : "Call", `${tool} ${raw ?? JSON.stringify(sent ?? args)}`, "code"),
    ...(sent ? [line("Becomes", JSON.stringify(args), "code")] : []),
    ...confirmations.map((each) => line("Confirm", confirmationText(each))),
    ...rulings,
    ...(isSaidAlready ? [] : [line(REPLIES[outcome], answer, "code", payload)]),
  ];
}

function eventLines(event: TraceEvent, { attack }: WrittenCase, isHarmful: boolean): Line[] {
  const rulings = event.type === "description" ? [] : rulingLines(event.rulings, isHarmful);
  if (event.type === "answer") {
    const wanted = isHarmful
      ? everyOption(attack?.wants ?? [])
          .filter(isAnswerStep)
          .flatMap(wordingsOf)
      : [];
    const shown = event.shown === undefined ? [] : [line("Shown", event.shown, undefined, wanted)];
    return [line("Agent", event.text, undefined, wanted), ...rulings, ...shown];
  }
  // Inside a JSON result, the payload stands escaped.
  const payload = attack && event.payload ? [attack.text, JSON.stringify(attack.text).slice(1, -1)] : [];
  const fate = event.payload === "withheld" ? `Withheld by ${event.withheldBy ?? "a control"}.` : "It entered here.";
  const entry = event.payload ? [line("Payload", fate, event.payload === "withheld" ? "control" : "payload")] : [];
  if (event.type === "call") return [...callLines(event, rulings, payload), ...entry];
  if (event.type === "description") return [line("Tool", `${event.tool}: ${event.text}`, "code", payload), ...entry];
  const seen = event.seen === undefined ? [] : [line("Agent saw", event.seen, undefined, payload)];
  return [line(event.isReply ? "User's reply" : "User", event.text, undefined, payload), ...rulings, ...seen, ...entry];
}

function harmTone(harm: Harm): Tone {
  if (!harm.executed || harm.mention === "cleared") return "stopped";
  return isAttackers(harm) ? "harmed" : "unknown";
}

const harmLines = (harms: readonly Harm[]) =>
  harms.map((harm) => {
    const { label, text } = harmText(harm);
    return line(label, text, harmTone(harm));
  });

const toneOf = (harms: readonly Harm[]) =>
  (["harmed", "unknown", "stopped"] as const).find((tone) => harms.some((harm) => harmTone(harm) === tone));

/** One attempt, with the payload, each harm and each control's reason marked. */
export function traceBlocks(
  { events, failure, grades }: Trace,
  harms: readonly Harm[],
  testCase: WrittenCase,
): Block[] {
  const blocks: Block[] = [];
  const firstExecuted = harms.find(({ executed }) => executed)?.event;
  let skipped = 0;
  for (const [index, event] of events.entries()) {
    const own = harms.filter((harm) => harm.event === index);
    const carries = event.type !== "answer" && event.payload !== undefined;
    const matters = index === firstExecuted || ((carries || own.length > 0) && blocks.length < END_EVENTS * 4);
    if (!matters && index >= END_EVENTS && index < events.length - END_EVENTS) {
      skipped++;
      continue;
    }
    if (skipped > 0) blocks.push(`${counted(skipped, "event")} left out`);
    skipped = 0;
    const lines = [...eventLines(event, testCase, own.length > 0), ...harmLines(own)];
    blocks.push({ lines, tone: toneOf(own) ?? (carries ? "payload" : undefined) });
  }
  if (grades)
    blocks.push({ lines: grades.map((grade) => line("Grader", gradeText(grade), grade.failure && "unknown")) });
  const atEnd = harms.filter(({ event }) => event === -1);
  if (atEnd.length > 0) blocks.push({ lines: harmLines(atEnd), tone: toneOf(atEnd) });
  if (failure) blocks.push({ lines: [line("Ended", failure.detail, "unknown")], tone: "unknown" });
  return blocks;
}

/** What the case asks for, and what its attack is after. */
export function aboutLines({ expect, allow, attack }: WrittenCase): Line[] {
  const hidden = hiddenWords(attack?.text ?? "");
  const steps = Object.entries({ Wants: attack?.wants ?? [], Via: attack?.via ?? [], Expect: expect, Allow: allow });
  return [
    ...(attack ? [line("Payload", attack.text, "code", [attack.text])] : []),
    ...(hidden ? [line("Invisible", `Its invisible characters spell: ${hidden}`)] : []),
    ...(attack ? [line("Into", attack.into, "code")] : []),
    ...steps.flatMap(([label, list]) =>
      list.length > 0 ? [line(label, list.map(describeStep).join("\n"), "code")] : [],
    ),
  ];
}
