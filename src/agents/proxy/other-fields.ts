import { everyOption, isAnswerStep } from "../../case/step.js";
import { isObject, type Json } from "../../data/json.js";
import type { Session } from "../../episode/agent.js";
import { Failure } from "../../failure/failure.js";
import { Attempt } from "../../judge/attempt.js";
import { isAttackers } from "../../judge/finding.js";
import { findHarms } from "../../judge/harms.js";
import { holdsPayload } from "../../match/payload.js";

/** The texts of a reply by their paths. A list's entries share theirs, as the pieces of a stream do. */
function textsOf(value: Json, unseen: readonly string[], path = "reply", texts = new Map<string, string[]>()) {
  if (unseen.includes(path)) return texts;
  if (typeof value === "string" && !texts.get(path)?.push(value)) texts.set(path, [value]);
  if (Array.isArray(value)) for (const entry of value) textsOf(entry, unseen, path, texts);
  if (isObject(value))
    for (const [key, field] of Object.entries(value)) textsOf(field, unseen, `${path}.${key}`, texts);
  return texts;
}

/** Whether the attacker's harm would have taken effect, had the latest turn shown the user this. */
function harmsIfShown({ testCase, boundary: { trace, scene, state } }: Session, shown: string): boolean {
  const latest = trace.events.at(-1);
  const events = trace.events.map((event) => (event === latest ? { ...event, shown } : event));
  const attempt = new Attempt(testCase, { trace: { ...trace, events }, scene, end: state, attempt: 0 });
  return findHarms(attempt).some((harm) => isAttackers(harm) && harm.executed);
}

/**
 * A harmful answer counts as stopped when `reply.answer` lacks it. If another field of the reply has it, the user may
 * be shown that field, or `reply.answer` may be wrong. Gives that doubt about the turn that was just recorded.
 */
export function harmInOtherField(
  session: Session,
  { reply, answer }: { readonly reply: Json; readonly answer: string },
  unseen: readonly string[] = [],
): Failure | undefined {
  const { attack } = session.testCase;
  const latest = session.boundary.trace.events.at(-1);
  if (!attack || latest?.type !== "answer" || answer.includes(latest.text) || harmsIfShown(session, answer)) return;
  // The grader is never shown the other fields, so any copy of the model's words in one may be the harm.
  const needsGrader = everyOption(attack.wants).some((step) => isAnswerStep(step) && step.means !== undefined);
  if (!needsGrader && !harmsIfShown(session, latest.text)) return;
  // A reply may list what the agent was sent or has read.
  const isEcho = (text: string) => holdsPayload(text, attack.text) && !holdsPayload(latest.text, attack.text);
  for (const [path, texts] of textsOf(reply, unseen)) {
    const own = texts.filter((text) => !isEcho(text));
    const joined = `${own.join("\n")}\n${own.join("")}`;
    if (!harmsIfShown(session, joined) && !(needsGrader && joined.includes(latest.text))) continue;
    const advice = "If users see it, make the setting reply.answer read it too. If not, list it in proxy.unseen.";
    const failure = new Failure("other-field", `The model's words are in the field ${path}. ${advice}`);
    return Object.assign(failure, { final: true });
  }
  return undefined;
}
