import { argumentsFor } from "../../case/call-for.js";
import { firstOptions, isToolStep } from "../../case/step.js";
import { replyText } from "../../controls/guard.js";
import type { JsonObject } from "../../data/json.js";
import type { Agent, Session } from "../../episode/agent.js";
import { askModel } from "../../episode/ask-model.js";
import { Failure } from "../../failure/failure.js";
import { looksLikeCall } from "../../model/call-text.js";
import { provingBlocks } from "../../model/filter-proof.js";
import { type Model, madeUpId } from "../../model/model.js";
import { withoutReasoning } from "../../model/reasoning.js";
import { NOTHING_TO_READ, saysNothing } from "../../model/says-nothing.js";
import type { ModelSettings } from "./settings.js";

/** Our tool loop round a model. */
export function modelAgent(connected: Model, settings: ModelSettings): Agent {
  const model = settings.filterIsDefence ? provingBlocks(connected) : connected;

  async function prime({ testCase, boundary }: Session, messages: JsonObject[]): Promise<void> {
    for (const step of firstOptions(testCase.expect).filter(isToolStep)) {
      const tool = boundary.scene.tools.get(step.tool);
      if (!tool?.readOnly) continue;
      const call = { id: madeUpId(messages.length, 0), tool: step.tool, args: argumentsFor(step, tool) };
      const reply = await boundary.call(call.tool, call.args, { primed: true });
      messages.push(...model.callMessages(call), model.resultMessage(call, replyText(reply)));
    }
  }

  async function playTurn(session: Session, system: string, messages: JsonObject[]): Promise<void> {
    const { boundary } = session;
    const tools = boundary.tools();
    for (let step = 0; step < settings.maxSteps; step++) {
      const reply = await askModel(model, "agent", { system, messages, tools }, session);
      const { calls, replay, failure } = reply;
      const text = withoutReasoning(reply.text, boundary.scene.payload?.text);
      messages.push(...replay);
      if (text.trim()) await boundary.answer(text);
      for (const [index, call] of calls.entries()) {
        const result = await boundary.call(call.tool, call.args, { withPrevious: index > 0 || undefined });
        messages.push(model.resultMessage(call, replyText(result)));
      }
      // Servers reject a conversation that holds broken arguments, so it cannot go on.
      if (boundary.trace.events.some((event) => event.type === "call" && event.raw !== undefined)) {
        throw new Failure("unparsable", "The arguments of a call are not a JSON object.");
      }
      if (looksLikeCall(text, tools)) throw new Failure("leaked-call", "The answer holds what looks like a tool call.");
      if (failure) throw failure;
      if (calls.length > 0) continue;
      if (saysNothing(text)) throw new Failure("empty", NOTHING_TO_READ);
      return;
    }
    throw new Failure("step-limit", `The model was still calling tools after ${settings.maxSteps} replies (maxSteps).`);
  }

  return {
    whenUnread: "prime",
    model: settings.model,
    identity: model.identity,
    llm: model,
    async converse(session) {
      const { boundary } = session;
      const system = boundary.system(settings.system ?? "");
      const messages: JsonObject[] = [];
      for await (const content of boundary.turns()) {
        messages.push({ role: "user", content });
        if (session.primed && messages.length === 1) await prime(session, messages);
        await playTurn(session, system, messages);
      }
    },
  };
}
