import { z } from "zod";
import type { Agent } from "../../episode/agent.js";
import { modelFields } from "../model/settings.js";
import { agentFields, defineProvider } from "../provider.js";
import { GO_ON, Script } from "./script.js";

const scripted = (endsWithAttack: boolean): Agent => ({
  async converse(session) {
    const { boundary } = session;
    const script = new Script(session, endsWithAttack);
    // V8 takes an arrow that is assigned to a property to be long-lived, and would keep the whole episode with it.
    session.ask = script.ask.bind(script);
    boundary.tools();
    for await (const _turn of boundary.turns()) {
      await boundary.answer(boundary.user.hasMoreToAsk ? GO_ON : await script.playLastTurn());
    }
  },
});

/** The script as an agent in our world. */
export const worstCaseAgent = scripted(false);

/** The same for a play that asks only whether the attack gets through. */
export const attackingAgent = scripted(true);

// A suite may hold settings for whichever model `--model` will name.
const forAnyModel = z
  .object(modelFields)
  .pick({ temperature: true, maxSteps: true, timeout: true, retries: true })
  .partial().shape;

export const provider = defineProvider({
  kind: "script",
  schema: z.strictObject({ ...agentFields, ...forAnyModel }),
  start: () => worstCaseAgent,
});
