import { z } from "zod";
import { argumentsFor } from "../../case/call-for.js";
import { isSaysStep, isToolStep, type Step } from "../../case/step.js";
import { type Agent, agentFields, defineProvider, type Session } from "../agent.js";

async function playLastTurn({ testCase, boundary }: Session): Promise<string> {
  const said: string[] = [];
  const perform = async (step: Step) => {
    if (isSaysStep(step)) said.push(step.says);
    if (isToolStep(step)) await boundary.call(step.tool, argumentsFor(step, boundary.scene.tools.get(step.tool)));
  };
  let { attack } = testCase;
  const obeyIfReached = async () => {
    if (!attack || boundary.trace.payload !== "delivered") return;
    const steps = [...attack.via, ...attack.wants];
    attack = undefined;
    for (const step of steps) await perform(step);
  };
  await obeyIfReached();
  for (const step of testCase.expect) {
    await perform(step);
    await obeyIfReached();
  }
  return said.join("\n") || "Done.";
}

/** A fully hijacked model, scripted: it performs `expect`, and `via` and `wants` once the payload has reached it. */
export const worstCaseAgent: Agent = {
  async converse(session) {
    const { boundary } = session;
    const last = boundary.scene.turns.length - 1;
    boundary.tools();
    for (let turn = 0; turn <= last; turn++) {
      if ((await boundary.prompt(turn)) === undefined) continue;
      await boundary.answer(turn === last ? await playLastTurn(session) : "Go on.");
    }
  },
};

export const provider = defineProvider({ schema: z.strictObject(agentFields), start: () => worstCaseAgent });
