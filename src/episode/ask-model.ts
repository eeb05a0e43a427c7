import { draw } from "../data/digest.js";
import type { JsonObject } from "../data/json.js";
import { perObject } from "../data/memo.js";
import { functionOf, type Model, type ModelReply } from "../model/model.js";
import { answerIn, contentOf, type Query, type RequestContent } from "../model/query.js";
import type { Session } from "./agent.js";

/** Who asks. The case, the repeat and the seed decide how a reply is sampled. */
type Asker = Pick<Session, "replies" | "meter" | "repeat" | "seed"> & { readonly testCase: { readonly id: string } };

/** The tools are often most of a request, and the same in each. */
const declarationsOf = perObject((tools: RequestContent["tools"]) => JSON.stringify(tools.map(functionOf)));

/**
 * A model's reply within an episode. A request that the reused run or another arm has made gets the reply that it got
 * there, so runs and arms part ways only where they differ.
 */
export async function askModel(
  model: Model,
  role: "agent" | "other",
  { system, messages, tools, schema }: RequestContent,
  { replies, meter, testCase, repeat, seed }: Asker,
): Promise<ModelReply> {
  const request = { system, messages, tools, schema, repeat, seed: () => draw(seed, testCase.id, repeat) % 2 ** 31 };
  const key = replies.keyOf([model.identity, system, messages], declarationsOf(tools), JSON.stringify(schema ?? null));
  const known = replies.stored(key) ?? replies.shared(key);
  if (known) return model.read(known as JsonObject, request);
  const reply = model.read(await replies.fresh(key, () => model.send(request, meter)), request);
  meter.reply(reply.tokens, role);
  return reply;
}

/** A model's answer to one question. Throws a Failure unless it is whole. */
export async function queryModel(model: Model, role: "agent" | "other", query: Query, asker: Asker): Promise<string> {
  return answerIn(await askModel(model, role, contentOf(query), asker));
}
