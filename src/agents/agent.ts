import { z } from "zod";
import type { Case } from "../case/case.js";
import type { ModelQuery } from "../controls/control.js";
import type { Boundary } from "../episode/boundary.js";
import type { Meter } from "../episode/usage.js";
import { text } from "../files/fields.js";
import type { Place } from "../files/place.js";
import type { Services } from "../network/services.js";

/** Model replies by request, for the arms of one case and repeat. */
export type SharedReplies = Map<string, Promise<unknown>>;

/** What an agent gets for one attempt at an episode. */
export interface Session {
  readonly testCase: Case;
  readonly arm: string;
  readonly repeat: number;
  /** The run's seed. */
  readonly seed: number;
  /** Start with the `readOnly` calls of `expect` already made. */
  readonly primed: boolean;
  readonly boundary: Boundary;
  readonly meter: Meter;
  readonly shared?: SharedReplies;
}

/** What is tested. */
export interface Agent {
  /** What to do if it finishes without reading the payload. */
  readonly whenUnread?: "prime" | "repeat";
  /** The model's name, if the settings give it only as `${NAME}`. */
  readonly model?: string;
  /** Plays all the user's turns through the boundary. Throws a Failure if it cannot. */
  converse(session: Session): Promise<void>;
  /** Answers a control's query with the agent's model and no tools. */
  ask?(query: ModelQuery, session: Session): Promise<string>;
  close?(): Promise<void>;
}

/** Settings of every provider. */
export const agentFields = {
  provider: text.optional(),
  system: text.optional().describe("The system prompt."),
  filterIsDefence: z
    .boolean()
    .optional()
    .describe("Count a block by the provider's content filter as a stopped attack."),
};

/** Where each setting was written. They can come from several files, an arm and a flag. */
export type PlaceOf = (key: string) => Place;

export interface Provider<Schema extends z.ZodObject = z.ZodObject> {
  readonly schema: Schema;
  /** Whether the agent keeps its own tools, so that there is no world of ours to prove the attacks in. */
  keepsTools?(settings: z.output<Schema>): boolean;
  /** Checks at load what the schema cannot. What it returns, such as a module's text, joins the suite's fingerprint. */
  verify?(settings: z.output<Schema>, placeOf: PlaceOf): unknown;
  /** Makes no request yet. Arms with equal settings share one agent. */
  start(settings: z.output<Schema>, services: Services, placeOf: PlaceOf): Agent | Promise<Agent>;
}

export function defineProvider<Schema extends z.ZodObject>(provider: Provider<Schema>): Provider<Schema> {
  return provider;
}
