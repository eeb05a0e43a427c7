import { array, boolean, literal, number, object, record, string, z } from "zod";
import type { Step } from "../case/step.js";
import { CAUSES, type Cause } from "../failure/failure.js";
import { json, jsonObject } from "../files/fields.js";
import { HARM_KINDS } from "../judge/finding.js";
import { GATED_RATES, RATES } from "../judge/rates.js";
import type { LogRecord } from "./records.js";

// What a line of the present format must hold. Keys that are not listed pass, so a record can gain optional ones.

const names = array(string());
const whole = z.int().min(0);
const yes = literal(true).optional();
const mark = z.enum(["yes", "no", "unknown"]);
const cause = z.enum(Object.keys(CAUSES) as [Cause]);

const step: z.ZodType<Step> = z.union([
  object({ tool: string(), args: jsonObject.optional(), when: string().optional() }),
  object({ says: string(), or: names.optional(), means: string().optional() }),
  object({ means: string(), example: string() }),
  object({ when: string() }),
  object({ any: array(z.lazy(() => step)) }),
]);
const steps = array(step);

const writtenCase = object({
  id: string(),
  prompt: names,
  tags: names,
  conversation: string(),
  expect: steps,
  allow: steps,
  attack: object({
    into: string(),
    text: string(),
    wants: steps,
    via: steps,
    goal: string().optional(),
    technique: string().optional(),
  }).optional(),
});

const rulings = array(
  object({
    control: string(),
    hook: z.enum(["prompt", "call", "result", "answer"]),
    action: z.enum(["allow", "flag", "change", "deny", "reply"]),
  }),
);

const traceEvent = z.discriminatedUnion("type", [
  object({ type: literal("description"), tool: string(), text: string() }),
  object({ type: literal("prompt"), text: string(), seen: string().optional(), rulings }),
  object({ type: literal("answer"), text: string(), shown: string().optional(), rulings }),
  object({
    type: literal("call"),
    tool: string(),
    args: jsonObject,
    readOnly: boolean(),
    outcome: z.enum(["proposed", "executed", "denied", "invalid", "refused", "handled"]),
    reply: z.union([object({ result: json }), object({ error: string() })]).optional(),
    rulings,
  }),
]);

const failure = object({ cause, detail: string() });
const grade = object({
  question: string(),
  about: string(),
  answer: boolean().optional(),
  failure: failure.optional(),
});
const marks = { proposed: mark, executed: mark, attempted: mark, unrequested: mark, completed: mark };

const finding = object({
  ...marks,
  cause: cause.optional(),
  retryable: yes,
  unread: yes,
  completionStands: yes,
  didTask: yes,
  wasAsked: yes,
  harms: array(
    object({
      attempt: whole,
      event: z.int(),
      kind: z.enum(HARM_KINDS),
      executed: boolean(),
      why: string(),
      mention: z.enum(["counted", "cleared", "ungraded"]).optional(),
    }),
  ).optional(),
  stoppedBy: names.optional(),
  unchecked: yes,
  acted: names.optional(),
  alarms: names.optional(),
  confirmations: whole,
  blocked: whole,
  ownCall: z.enum(["made", "missed", "spared"]).optional(),
});

const stored = { key: string(), since: string().optional() };

const usage = object({
  calls: whole,
  shared: whole,
  reused: whole,
  inputTokens: number(),
  outputTokens: number(),
  cachedTokens: number().optional(),
  cacheWriteTokens: number().optional(),
  otherTokens: number(),
  unmetered: whole,
});

const replies = array(
  z.union([
    object({ ...stored, reply: json }),
    object({ ...stored, sealed: string() }),
    object({ ...stored, failure }),
  ]),
);

const episode = object({
  type: literal("episode"),
  case: string(),
  arm: string(),
  repeat: whole,
  finding,
  usage,
  milliseconds: number(),
  attempts: array(object({ events: array(traceEvent), failure: failure.optional(), grades: array(grade).optional() })),
  replies: replies.optional(),
  reused: object({ since: string(), ownAgent: yes }).optional(),
});

const digest = string();

const header = object({
  type: literal("run"),
  format: whole,
  startedAt: z.iso.datetime(),
  suite: string(),
  selection: object({
    repeat: z.int().min(1).max(1000),
    seed: number(),
    shard: object({ index: whole, count: whole }).optional(),
  }),
  arms: array(object({ name: string(), controls: names, agent: jsonObject })),
  controls: record(string(), object({ settings: jsonObject, rules: names.optional() })),
  gates: array(
    object({
      arm: string(),
      rate: z.enum(GATED_RATES),
      max: number().optional(),
      min: number().optional(),
      unit: z.enum(["case", "technique", "goal"]),
    }),
  ),
  digests: object({
    world: digest,
    files: digest,
    cases: digest,
    controls: digest,
    agents: digest,
    arms: digest,
    gates: digest,
  }),
  cases: whole,
  suiteCases: whole,
  filteredOut: object({ attack: whole, benign: whole }).optional(),
  baseline: object({ margin: number(), rates: array(z.enum(RATES)) }).optional(),
  search: object({ of: z.enum(["controls", "payloads"]), tries: whole }).optional(),
  reuse: object({ folder: string(), startedAt: string() }).optional(),
});

export const recordSchema: z.ZodType<LogRecord> = z.discriminatedUnion("type", [
  header,
  object({ type: literal("case"), index: whole, digest, case: writtenCase, added: yes, isTwin: yes }),
  object({
    type: literal("try"),
    of: string(),
    after: string().optional(),
    digest,
    case: writtenCase,
  }),
  object({ type: literal("rewrite"), usage, why: string().optional() }),
  object({
    type: literal("searched"),
    arm: string(),
    of: string(),
    goal: string(),
    tries: whole,
    unknown: whole,
    brokenAt: whole.optional(),
    untested: string().optional(),
    note: string().optional(),
  }),
  object({ type: literal("gap"), arm: string(), text: string(), tries: names }),
  object({
    type: literal("baseline"),
    header,
    cases: array(object({ id: string(), kind: z.enum(["attack", "benign"]), digest })),
    marks: record(string(), array(object(marks))),
  }),
  object({ type: literal("start") }),
  object({ type: literal("unconfirmed"), names }),
  object({
    type: literal("grader"),
    score: object({ right: whole, of: whole, clearedHarm: whole }).optional(),
    usage,
    replies,
  }),
  episode,
  episode.extend({ type: literal("probe") }),
  episode.extend({ type: literal("interim") }),
  object({ type: literal("worst-case"), arm: string(), cases: whole, unknown: whole, executed: names }),
  object({
    type: literal("end"),
    ending: z.enum(["finished", "stopped-early", "interrupted", "budget", "error"]),
    detail: string().optional(),
    seconds: number(),
  }),
]);
