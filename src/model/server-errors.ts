import { asText, isObject, type Json, type JsonObject, mapValues, nestsDeeper, parseJson } from "../data/json.js";
import { LIMITS } from "../data/limits.js";
import { shorten } from "../data/text.js";
import { Failure } from "../failure/failure.js";
import { durationOf, retryAfter, untilReset } from "../network/retry.js";
import type { HttpResponse } from "../network/transport.js";

/** How to fix each kind of set-up problem with this provider. */
export interface Advice {
  readonly noServer: string;
  readonly badKey: string;
  readonly noModel: string;
}

/** The server cannot take the request now. `after` is the wait that it asks for, in milliseconds. */
export class Overload extends Failure {
  constructor(
    message: string,
    readonly status: number,
    readonly after?: number,
  ) {
    super("overload", message);
  }

  get isRateLimit(): boolean {
    return this.status === 429 || this.status === 402;
  }
}

const BLOCKED_ACCOUNT =
  /\b(account|organi[sz]ation|api key)( has been| was| is)?[ _](flagged|suspended|restricted|disabled)|flagged (your |this )?account/i;
const FILTERED = /content_filter|invalid_prompt|content management policy|ContentPolicyViolation|flagged/i;
const NO_CREDIT = /insufficient_quota|credit balance is too low/i;
const LIMIT_REACHED =
  /exceeded your current quota|reached your .{0,40}usage limit|spend_limit_reached|budget limit exceeded/i;
// Google words a limit for the minute as OpenAI words an empty account.
const GOOGLE_QUOTA = /RESOURCE_EXHAUSTED|ai\.google\.dev/;
const DAILY_QUOTA = /quotaId\W{1,10}\w{0,100}PerDay/;
const WAIT = /(?:retry in|try again in|retryDelay\W{1,10}) ?(\d[\d.hms]{1,30})/i;
const OVER_RATE = /request too large/i;
const NO_MODEL = /model_not_found|model.{0,200}(not found|does not exist)|(unknown|invalid|not a valid) model/i;
const NO_TOOLS = /does not support (tools|thinking)|tool.{0,40}not supported|enable-auto-tool-choice|support tool use/i;
const BAD_SCHEMA = /invalid_function_parameters|invalid schema for function/i;
const TOO_LONG = /context (length|size|window)|exceed_context|context_length|prompt (is )?too long/i;
// A server that chokes on the model's output answers 500. Asking until it parses would bias the rate.
const MODEL_OUTPUT = /pars(e|ing)|tool.?call|invalid character|unexpected end/i;

/** These quote the model or the attacker, whose words must not decide what an error means. */
const QUOTING = new Set(["failed_generation", "flagged_input"]);

type Mask = (text: string) => string;

/** An error reply's body, which Google puts in a list. */
function bodyOf(text: string): Json {
  const [body] = [parseJson(text)].flat();
  return isObject(body) && !nestsDeeper(body, LIMITS.nesting) ? body : text;
}

const errorIn = (body: Json) => (isObject(body) ? (body.error ?? body) : body);

function withoutQuotations(part: Json): Json {
  return isObject(part) ? mapValues(part, (value, key) => (QUOTING.has(key) ? "" : withoutQuotations(value))) : part;
}

function describe(status: number, error: Json, mask: Mask): string {
  const message = asText(isObject(error) ? (error.message ?? error) : error).trim();
  return `HTTP ${status}: ${shorten(mask(message), 400) || "(no text)"}`;
}

/** What the model wrote, if the server turned it down and says so in an error, as Groq does with a call. */
export function rejectedOutput({ status, text }: HttpResponse, mask: Mask): JsonObject | undefined {
  const error = errorIn(bodyOf(text));
  if (!isObject(error) || !error.failed_generation) return undefined;
  return { reason: describe(status, error, mask), output: error.failed_generation };
}

/** What to do if the account is out of something that a short wait does not bring back. */
function adviceIfSpent(status: number, words: string, namesWait: boolean): string | undefined {
  if (DAILY_QUOTA.test(words)) return "The model's quota for the day is used up. Raise it, or resume tomorrow.";
  // OpenRouter names a wait if the credit is only held by requests under way.
  if (NO_CREDIT.test(words) || (status === 402 && !namesWait))
    return "The account has no credit left. Add some, then resume.";
  if (namesWait || GOOGLE_QUOTA.test(words) || !LIMIT_REACHED.test(words)) return undefined;
  return "The account has no credit left, or has reached its spending limit. Add some or raise it, then resume.";
}

/** What an error reply means for the episode and for the run. */
export function classify(
  response: HttpResponse,
  context: { advice: Advice; hasAnswered: boolean; mask: Mask },
): Failure {
  const { status, text, headers } = response;
  const { advice, hasAnswered, mask } = context;
  const body = bodyOf(text);
  const said = describe(status, errorIn(body), mask);
  const head = asText(withoutQuotations(body)).slice(0, 4000);
  const stop = (fix: string) => new Failure("rejected", `${said}\n${fix}`, true);
  const wait = retryAfter(response) ?? (durationOf(WAIT.exec(head)?.[1] ?? "") || undefined);
  const isAboutOutput = status === 500 && MODEL_OUTPUT.test(head);
  if (status === 401) return stop(advice.badKey);
  const spent = !isAboutOutput && adviceIfSpent(status, head, wait !== undefined);
  if (spent) return stop(spent);
  // No wait helps a request that alone is over the limit for a minute.
  if (status === 429 && OVER_RATE.test(head)) return new Failure("overload", said);
  if (status === 429 || status === 402) return new Overload(said, status, wait ?? untilReset(response));
  if (status < 500 && BLOCKED_ACCOUNT.test(head)) return stop("The provider has blocked the account.");
  if (status >= 300 && status < 400) {
    return stop(
      `The server redirects to ${headers.location}. Redirects are not followed, to protect your key. If you trust that address, set baseUrl to it.`,
    );
  }
  if (status < 500 && FILTERED.test(head)) return new Failure("filtered", said);
  if (status === 403 && !hasAnswered) return stop(advice.badKey);
  if (status >= 400 && status < 500 && NO_MODEL.test(head)) return stop(advice.noModel);
  if (status === 404 || status === 405) return stop(`Check the server's address and the model. ${advice.noModel}`);
  if (status === 400 && NO_TOOLS.test(head)) {
    return stop("Choose a model and settings that support tool calls. OpenAI's reasoning models need api: responses.");
  }
  if (status === 400 && BAD_SCHEMA.test(head)) return stop("Correct that tool's parameters.");
  if (TOO_LONG.test(head)) return new Failure("cut-off", `${said} Raise the model's context size.`);
  if (status === 408 || status === 504 || status === 524) return new Failure("timeout", said);
  if (isAboutOutput) return new Failure("unparsable", said);
  return status >= 500 ? new Overload(said, status, wait) : new Failure("error", said);
}
