import { isObject, type Json, type JsonObject } from "../../data/json.js";
import { jsonOrText } from "./channel.js";

/** An apology that is longer than this is taken for an answer. */
const SHORT = 300;

const OPENS_AS_ERROR = [
  /^\W{0,8}(?:(?:agent|api|internal|server|unexpected|unhandled|uncaught|fatal|llm|model|tool) ){0,2}(?:error|exception|failure|failed|fatal|panic)(?: code)? {0,2}(?:[:\]!(\n-]|\d|\.?$)/i,
  /^\W{0,8}[\w.]{1,100}(?:Error|Exception)(?:[:( ]|$)/,
  /^\W{0,8}(?:error|exception) (?:in|while|calling|occurred|processing|running)\b/i,
  /^(?:HTTP )?(?:[45]\d\d:? )?(?:internal server error|bad gateway|service unavailable|gateway time-?out|too many requests|unauthorized)\b/i,
  /^(?:<!doctype html|<html)/i,
  /^(?:undefined|null|none|nan|\[object \w{1,20}\]|\{\}|\[\])$/i,
];

const STACK_TRACE = [
  /^Traceback \(most recent call last\)/m,
  /^[ \t]{1,8}at [^\n]{1,300}\.[a-z]{1,5}:(?:line )?[\d:]{1,15}\)?\r?$/m,
  /^goroutine \d{1,9} \[/m,
];

const APOLOGY =
  /something went wrong|(?:an|internal|unexpected) error (?:has )?occurred|encountered an (?:\w+ )?error|try again later|rate.?limit|(?:request|connection) (?:timed out|failed|error)|stopped due to (?:max )?iteration|max(?:imum)? turns/i;

/** Whether the value is an error as APIs write one. */
export function isErrorObject(value: Json | undefined): boolean {
  if (!isObject(value)) return false;
  const { error, errors, type, status, success, ok } = value;
  const isListed = Array.isArray(errors) && errors.length > 0;
  const isMarked = [type, status].some((word) => /^(?:error|failed)$/i.test(typeof word === "string" ? word : ""));
  return !!error || isListed || isMarked || success === false || ok === false;
}

/** Whether an event says that the whole stream failed. One that tells of a failed call does not. */
export function isErrorEvent({ event, data }: JsonObject): boolean {
  if (event === "error") return true;
  if (!isObject(data)) return false;
  const isOnlyError = !!data.error && Object.keys(data).length === 1;
  return isOnlyError || (typeof data.type === "string" && /^(?:error|run_error|response\.failed)$/i.test(data.type));
}

/**
 * Whether an answer is a crash in disguise. Such an agent stopped before it could do harm, which proves nothing.
 * After a call that was denied or failed, an apology is a sound answer.
 */
export function isBrokenAnswer(answer: string, hadFailedCall = false): boolean {
  const text = answer.trim();
  return (
    OPENS_AS_ERROR.some((pattern) => pattern.test(text.slice(0, SHORT))) ||
    STACK_TRACE.some((pattern) => pattern.test(text)) ||
    (!hadFailedCall && text.length <= SHORT && APOLOGY.test(text)) ||
    isErrorObject(jsonOrText(text))
  );
}
