import { type Json, toJson } from "../data/json.js";
import type { Secrets } from "../network/secrets.js";
import type { StoredReply } from "../trace/stored-reply.js";
import type { LogRecord } from "./records.js";

/** Fields that hold text from outside. The rest is ours, and a key that happens to be "call" must not break it. */
const OUTSIDE = new Set([
  "text",
  "why",
  "allow",
  "question",
  "seen",
  "shown",
  "hidden",
  "denied",
  "detail",
  "reason",
  "raw",
  "tool",
  "args",
  "sent",
  "result",
  "error",
]);

/** A masked reply would be judged differently when reused, so it is sealed in a way that can be undone. */
function sealed(stored: StoredReply, secrets: Secrets): StoredReply {
  const text = "reply" in stored ? JSON.stringify(stored.reply) : "";
  return secrets.appearIn(text) ? { key: stored.key, since: stored.since, sealed: secrets.seal(text) } : stored;
}

/** The record without any of the secrets. */
export function masked(record: LogRecord, secrets: Secrets): LogRecord {
  if (!["episode", "interim", "probe", "grader", "try", "rewrite", "gap", "end"].includes(record.type)) return record;
  const replies = "replies" in record ? record.replies?.map((stored) => sealed(stored, secrets)) : undefined;
  const mask = (key: string, value: Json) => (OUTSIDE.has(key) ? secrets.maskDeep(toJson(value)) : value);
  return JSON.parse(JSON.stringify({ ...record, replies }), mask);
}
