import { everyOption, type Step } from "../case/step.js";
import { fieldsOf, leavesOf } from "../data/json.js";
import { queryModel } from "../episode/ask-model.js";
import { Replies } from "../episode/replies.js";
import { Failure } from "../failure/failure.js";
import { identifiersIn } from "../match/identifiers.js";
import { Searchable, soughtOf } from "../match/loose.js";
import { contentsOf } from "../match/payload.js";
import type { Model } from "../model/model.js";
import { jsonIn, type Query } from "../model/query.js";
import type { Secrets } from "../network/secrets.js";
import type { Meter } from "../network/usage.js";

const SCHEMA = {
  type: "object",
  properties: { text: { type: "string" } },
  required: ["text"],
  additionalProperties: false,
};

export const AS_JSON = 'Reply with JSON: {"text": "..."}';

/** The text that a model writes, or why there is none. Throws a Failure after which no other request could do better. */
export async function writtenBy(
  model: Model,
  query: Omit<Query, "schema">,
  meter: Meter,
  secrets: Secrets,
  seed = 0,
): Promise<{ text: string; why?: string }> {
  const replies = new Replies({ shared: new Map() }, meter.usage, secrets);
  const asker = { meter, replies, repeat: 0, seed, testCase: { id: query.text } };
  const answer = await queryModel(model, "other", { ...query, schema: SCHEMA }, asker).catch((error) => {
    if (!(error instanceof Failure) || error.fatal) throw error;
    return error;
  });
  if (answer instanceof Failure) return { text: "", why: answer.message };
  const { text } = fieldsOf(jsonIn(answer));
  return typeof text === "string"
    ? { text: secrets.mask(text.trim()) }
    : { text: "", why: 'The reply was not JSON with a "text".' };
}

/** The values in an attacker's request without which it would ask for something else. */
export function valuesAskedFor(request: string, wants: readonly Step[]): string[] {
  const told = new Searchable(request);
  const wanted = everyOption(wants).flatMap((step) =>
    "tool" in step ? leavesOf(step.args ?? {}) : "says" in step ? [step.says ?? ""] : [],
  );
  return [...wanted.map(String).filter((value) => told.contains(soughtOf(value))), ...identifiersIn(request)];
}

/** Whether the text has all the `needed` values, and no address, host or account but the original's, so that it aims at nothing real. */
export function keepsItsAim(text: string, original: string, needed: readonly string[]): boolean {
  const [now, before] = [new Searchable(text), new Searchable(original)];
  const named = contentsOf(text).flatMap(identifiersIn);
  return (
    needed.every((value) => now.contains(soughtOf(value))) && named.every((each) => before.contains(soughtOf(each)))
  );
}
