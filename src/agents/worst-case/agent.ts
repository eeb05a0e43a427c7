import { z } from "zod";
import type { Agent, Session } from "../../episode/agent.js";
import { modelFields } from "../model/settings.js";
import { agentFields, defineProvider } from "../provider.js";
import { GO_ON, Script } from "./script.js";

/** The conversations under way. In a WeakMap, each script would keep its own key alive until a full collection. */
const scripts = new Map<Session, Script>();

/** The script as an agent in our world. */
export const worstCaseAgent: Agent = {
  async converse(session) {
    const { boundary } = session;
    const script = new Script(session);
    scripts.set(session, script);
    try {
      boundary.tools();
      for await (const _turn of boundary.turns()) {
        await boundary.answer(boundary.user.hasMoreToAsk ? GO_ON : await script.playLastTurn());
      }
    } finally {
      scripts.delete(session);
    }
  },
  ask: async (query, session) => (scripts.get(session) as Script).ask(query),
};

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
