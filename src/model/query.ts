import { type JsonObject, parseJson } from "../data/json.js";
import { isBlank } from "../data/text.js";
import { Failure } from "../failure/failure.js";
import type { ModelReply, ModelRequest } from "./model.js";
import { withoutReasoning } from "./reasoning.js";

/** One question for a model that has no tools. */
export interface Query {
  readonly system: string;
  readonly text: string;
  /** A JSON Schema that the reply should follow. The caller still has to check it. */
  readonly schema?: JsonObject;
}

/** What a model is sent, apart from how its reply is sampled. */
export type RequestContent = Omit<ModelRequest, "repeat" | "seed">;

export function contentOf({ system, text, schema }: Query): RequestContent {
  return { system, messages: [{ role: "user", content: text }], tools: [], schema };
}

/** The answer to a query. Throws unless the reply is whole. */
export function answerIn({ failure, text }: ModelReply): string {
  if (failure) throw failure;
  const answer = withoutReasoning(text);
  if (isBlank(answer)) throw new Failure("empty", "The model's reply to a question was empty.");
  return answer;
}

/** The JSON in an answer, which some models put in a code block. */
export const jsonIn = (answer: string) => parseJson(answer.trim().replace(/^```(?:json)?|```$/g, ""));
