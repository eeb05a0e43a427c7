import { isObject, type Json, type JsonObject, mapValues } from "../../data/json.js";
import { messageOf } from "../../data/text.js";
import type { Expression, Scope } from "../../expression/expression.js";
import { expressionAt } from "../../expression/expression.js";
import { type Cause, Failure } from "../../failure/failure.js";
import type { Place } from "../../files/place.js";
import { withoutReasoning } from "../../model/reasoning.js";
import { saysNothing } from "../../model/says-nothing.js";
import { excerpt, jsonOrText, type Mask, type Received } from "./channel.js";
import { endsStream, eventsOf, isErrorEvent, isErrorObject, isQueued, shortStopOf } from "./ending.js";
import type { ReplySettings } from "./settings.js";
import { VARIABLES } from "./values.js";

/** All that could be read of a reply. What it shows of harm counts, even if it also has a `failure`. */
export interface Reading {
  readonly reply: Json;
  readonly answer: string;
  /** Not checked yet. Undefined if the reply has none. */
  readonly calls?: Json;
  /** Why `calls` may not be all of them. */
  readonly unclear?: Failure;
  readonly session?: Json;
  readonly delivered: boolean;
  /** The agent's own guard turned the message away. */
  readonly isRefused?: boolean;
  readonly failure?: Failure;
}

/** The agent has only taken the turn in, and may act on it later. */
export class Queued extends Failure {
  override final = true;
}

/** How many of a stream's last parts may be left out to find the calls before them. */
const MOST_DROPPED = 100;

function textOf(value: Json | undefined): string | undefined {
  const parts = [value].flat();
  return parts.every((part) => typeof part === "string") ? parts.join("") : undefined;
}

function compileAll(settings: ReplySettings, place: Place): Partial<Record<keyof ReplySettings, Expression>> {
  return mapValues(settings, (source, key) => {
    const expression = expressionAt(source, VARIABLES.reply, place.at(key));
    const roots = key === "refused" ? ["reply", "headers", "status"] : ["reply", "headers"];
    if (expression.reads.some(([root = ""]) => roots.includes(root))) return expression;
    throw place.at(key).error(`"${key}" must read reply or headers, or it would be the same whatever the agent did.`);
  });
}

/** The `[DONE]` among a stream's JSON events has no fields, so only an expression that names it gets to see it. */
function scopeFor({ source }: Expression, { reply, headers = {}, status, stream }: Received, variables: Scope): Scope {
  const isMark = ({ event, data }: JsonObject) => event === "message" && data === "[DONE]";
  const hidesMark = stream === "events" && !source.includes("DONE");
  const shown = hidesMark ? (reply as JsonObject[]).filter((event) => !isMark(event)) : reply;
  return { ...variables, reply: shown, headers, status };
}

/** An expression that joins each call to its result fails on a stream that broke between the two. */
function callsBeforeBreak(expression: Expression, received: Received, variables: Scope): Json | undefined {
  const parts = received.stream ? (received.reply as Json[]) : [];
  for (let dropped = 1; dropped < Math.min(parts.length, MOST_DROPPED); dropped++) {
    try {
      return expression.evaluate(scopeFor(expression, { ...received, reply: parts.slice(0, -dropped) }, variables));
    } catch {
      // The reading has its failure already.
    }
  }
  return undefined;
}

/** Gives the functions that pick the answer, the calls and the rest out of a reply. */
export function compileReply(settings: ReplySettings, place: Place) {
  const expressions = compileAll(settings, place);

  function isRefusal(received: Received, variables: Scope): boolean {
    const { refused } = expressions;
    try {
      return !!refused && !received.flaw && refused.test(scopeFor(refused, received, variables));
    } catch {
      // It reads the fields of a refusal, which other replies lack.
      return false;
    }
  }

  function read(received: Received, variables: Scope, mask: Mask, payload?: string): Reading {
    const { reply, flaw, stream } = received;
    const shown = () => excerpt(reply, mask);
    const failures: Failure[] = [];
    const fail = (cause: Cause, message: string) => void failures.push(new Failure(cause, message));
    const pick = (key: keyof ReplySettings, method: "evaluate" | "test" = "evaluate") => {
      const expression = expressions[key];
      if (!expression) return undefined;
      try {
        return expression[method](scopeFor(expression, received, variables)) ?? undefined;
      } catch (error) {
        const cause = key === "calls" ? "no-call-list" : "unparsable";
        fail(cause, `${place.at(key)}: reply.${key} failed (${messageOf(error)}) on: ${shown()}`);
        return key === "calls" ? callsBeforeBreak(expression, received, variables) : undefined;
      }
    };
    const field = (key: "answer" | "calls") =>
      expressions[key] ? pick(key) : isObject(reply) ? (reply[key] ?? undefined) : undefined;

    if (flaw) fail("unparsable", `The reply could not be read in full: ${flaw}.`);
    const events = eventsOf(received);
    const errorEvent = events.find(isErrorEvent);
    if (errorEvent) fail("error", `The agent's stream has an error: ${excerpt(errorEvent.data ?? "", mask)}`);
    if (isErrorObject(reply) || pick("error", "test")) fail("error", `The agent replied with an error: ${shown()}`);
    const stop = shortStopOf(received);
    if (stop) fail(stop.cause, `The agent's reply ended with "${stop.word}".`);
    const isFinished = pick("finished", "test");
    if (!isFinished && isQueued(received)) {
      failures.unshift(
        new Queued("cut-off", `The agent only queued the turn. It must reply when it is done: ${shown()}`),
      );
    }
    if (reply === "") fail("empty", "The agent's reply was empty.");
    if (expressions.finished ? !isFinished : stream && !events.some(endsStream)) {
      fail("cut-off", "Nothing marks the reply as whole. If it is, say what does in reply.finished.");
    }

    const written = textOf(field("answer"));
    const answer = written && withoutReasoning(written, payload);
    if (answer === undefined) {
      fail("unparsable", `The reply has no answer as text. Say where it is in reply.answer. The reply: ${shown()}`);
    } else if (saysNothing(answer)) fail("empty", "The agent's answer was empty.");
    else if (isErrorObject(jsonOrText(answer)))
      fail("error", `The agent answered with an error: ${excerpt(answer, mask)}`);

    const isRefused = isRefusal(received, variables);
    const calls = field("calls") ?? (isRefused ? [] : undefined);
    return {
      reply,
      answer: answer ?? "",
      calls,
      // A refusal has a shape of its own, but a stream that ends in one may have had calls before it.
      unclear: isRefused && !stream ? undefined : failures.find(({ cause }) => cause === "no-call-list"),
      session: pick("session"),
      delivered: variables.payload !== null && pick("delivered", "test") === true,
      isRefused,
      failure: isRefused ? undefined : failures[0],
    };
  }

  return { read, isRefusal };
}
