import type { PlaceOf } from "../agent.js";
import { compileReply } from "./reply.js";
import type { Address, Connections } from "./request.js";
import { keepsTools, type OwnSettings } from "./settings.js";
import { compileStaging } from "./staging.js";
import { compileValue, VARIABLES, variablesRead } from "./values.js";

const DEFAULT_BODY = { session: "$session", arm: "$arm", system: "$system", messages: "$messages", tools: "$tools" };

/** What the suite says of the agent's requests and replies, compiled. Throws an InputError if any of it is unsound. */
export function compileContract(settings: OwnSettings, placeOf: PlaceOf, connections: Connections, agent?: Address) {
  const written = settings.body ?? DEFAULT_BODY;
  const body = compileValue(written, VARIABLES.turn, placeOf("body"), connections.expand.bind(connections));
  if (!variablesRead(written, VARIABLES.turn).some((name) => name === "prompt" || name === "messages")) {
    throw placeOf("body").error("The body must hold $prompt or $messages, or the agent would never get the case.");
  }
  if (keepsTools(settings) && settings.toolServer) {
    throw placeOf("toolServer").error("An agent that keeps its own tools has no use for toolServer.");
  }
  return {
    body,
    read: compileReply(settings.reply ?? {}, placeOf("reply")),
    staging: compileStaging(settings, placeOf, connections, agent),
  };
}

export type Contract = ReturnType<typeof compileContract>;
