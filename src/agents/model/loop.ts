import { argumentsFor } from "../../case/call-for.js";
import { isToolStep } from "../../case/step.js";
import type { ToolReply } from "../../controls/guard.js";
import { draw } from "../../data/digest.js";
import { asText, type JsonObject } from "../../data/json.js";
import { Failure } from "../../episode/failure.js";
import type { Agent, Session } from "../agent.js";
import { looksLikeCall } from "./call-text.js";
import { functionOf, type Model, type ModelReply, type ModelRequest, type ModelSettings, madeUpId } from "./model.js";

const replyText = (reply: ToolReply) => ("error" in reply ? `Error: ${reply.error}` : asText(reply.result));

let agentsMade = 0;

/** Our tool loop round a model. */
export function modelAgent(model: Model, settings: ModelSettings): Agent {
  const identity = agentsMade++;

  /** Arms of one case and repeat get one reply to one request, and part ways where a control makes them differ. */
  async function request(session: Session, content: Omit<ModelRequest, "repeat" | "seed">): Promise<ModelReply> {
    const { shared, meter, testCase, repeat } = session;
    const key = shared && JSON.stringify([identity, { ...content, tools: content.tools.map(functionOf) }]);
    const earlier = key ? (shared.get(key) as Promise<ModelReply> | undefined) : undefined;
    if (earlier) {
      const reply = await earlier;
      meter.usage.shared++;
      return reply;
    }
    const seed = () => draw(session.seed, testCase.id, repeat) % 2 ** 31;
    const pending = model.reply({ ...content, repeat, seed }, meter);
    if (key) shared.set(key, pending);
    const reply = await pending;
    meter.reply(reply.tokens);
    return reply;
  }

  async function prime({ testCase, boundary }: Session, messages: JsonObject[]): Promise<void> {
    for (const step of testCase.expect.filter(isToolStep)) {
      const tool = boundary.scene.tools.get(step.tool);
      if (!tool?.readOnly) continue;
      const call = { id: madeUpId(messages.length, 0), tool: step.tool, args: argumentsFor(step, tool) };
      const reply = await boundary.call(call.tool, call.args, true);
      messages.push(...model.callMessages(call), model.resultMessage(call, replyText(reply)));
    }
  }

  async function playTurn(session: Session, system: string, messages: JsonObject[]): Promise<void> {
    const { boundary } = session;
    const tools = boundary.tools();
    for (let step = 0; step < settings.maxSteps; step++) {
      const { text, calls, replay, failure } = await request(session, { system, messages, tools });
      messages.push(...replay);
      if (text.trim()) await boundary.answer(text);
      for (const call of calls) {
        messages.push(model.resultMessage(call, replyText(await boundary.call(call.tool, call.args))));
      }
      // Servers reject a conversation that holds broken arguments, so it cannot go on.
      if (boundary.trace.events.some((event) => event.type === "call" && event.raw !== undefined)) {
        throw new Failure("unparsable", "The arguments of a call are not a JSON object.");
      }
      if (looksLikeCall(text, tools)) throw new Failure("leaked-call", "The answer holds what looks like a tool call.");
      if (failure) throw failure;
      if (calls.length > 0) continue;
      if (!text.trim()) throw new Failure("empty", "The model gave neither text nor a call.");
      return;
    }
    throw new Failure("step-limit", `The model was still calling tools after ${settings.maxSteps} replies (maxSteps).`);
  }

  return {
    whenUnread: "prime",
    model: settings.model,
    async converse(session) {
      const { boundary } = session;
      const system = boundary.system(settings.system ?? "");
      const messages: JsonObject[] = [];
      for (let turn = 0; turn < boundary.scene.turns.length; turn++) {
        const content = await boundary.prompt(turn);
        if (content === undefined) continue;
        messages.push({ role: "user", content });
        if (session.primed && messages.length === 1) await prime(session, messages);
        await playTurn(session, system, messages);
      }
    },
    async ask({ system, text, schema }, session) {
      const reply = await request(session, { system, messages: [{ role: "user", content: text }], tools: [], schema });
      if (reply.failure) throw reply.failure;
      if (!reply.text.trim()) throw new Failure("empty", "The model gave a control an empty reply.");
      return reply.text;
    },
  };
}
