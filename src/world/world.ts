import type { Json, JsonObject } from "../data/json.js";
import type { ToolSpec } from "./tool.js";

/** What a tool call gives back, and the state after it. */
export interface Effect {
  readonly result: Json;
  readonly state: JsonObject;
}

/** A tool of the simulated world. State is frozen: a change makes a new one, so no episode can touch another's. */
export interface Tool extends ToolSpec {
  run(args: JsonObject, state: JsonObject, conversation: string): Effect | Promise<Effect>;
}

export interface World {
  readonly state: JsonObject;
  readonly tools: ReadonlyMap<string, Tool>;
}

/** The tool turned the call down, as for an order that does not exist. Any other error is a fault in the world. */
export class ToolRefusal extends Error {
  override name = "ToolRefusal";
}
