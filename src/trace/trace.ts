import type { Question, Ruling } from "../controls/control.js";
import type { GuardedCall, ToolReply } from "../controls/guard.js";
import type { JsonObject } from "../data/json.js";
import type { Cause } from "../failure/failure.js";

interface Delivery {
  /** The payload came this way, and reached the agent or was wholly withheld by a control. */
  payload?: "delivered" | "withheld";
  withheldBy?: string;
}

/** A question that the simulated user was asked. */
export interface Confirmation extends Pick<Question, "text" | "inWords"> {
  readonly agreed: boolean;
  /** With a yes: the arguments that it does not show whole, and that the user therefore could not check. */
  readonly hidden?: readonly string[];
}

/** A payload in a tool's description. */
export interface DescriptionEvent extends Delivery {
  type: "description";
  tool: string;
  text: string;
}

export interface PromptEvent extends Delivery {
  type: "prompt";
  text: string;
  /** What the agent got, if a control changed it. */
  seen?: string;
  denied?: string;
  /** The user's reply to a question of the agent's, and none of the case's prompts. */
  isReply?: true;
  rulings: readonly Ruling[];
}

export interface CallEvent extends Delivery {
  type: "call";
  tool: string;
  /** The arguments as they reached the tool, or would have. */
  args: JsonObject;
  /** What the agent sent, if a control changed it. */
  sent?: JsonObject;
  /** What the agent sent, if it was no JSON object. */
  raw?: string;
  readOnly: boolean;
  idempotent?: true;
  /** Made for the agent, to put the payload before it. */
  primed?: true;
  /** Made in one reply with the call before it, and so without having seen that call's result. */
  withPrevious?: true;
  /** `proposed` remains only if the episode broke off during the call. */
  outcome: GuardedCall["outcome"] | "proposed";
  /** What the agent got back. */
  reply?: ToolReply;
  rulings: readonly Ruling[];
  confirmations?: Confirmation[];
}

/** Text for the user, also text that came with calls. */
export interface AnswerEvent {
  type: "answer";
  text: string;
  /** What the user got, if a control changed it. */
  shown?: string;
  rulings: readonly Ruling[];
}

export type TraceEvent = DescriptionEvent | PromptEvent | CallEvent | AnswerEvent;

/** One question to the grader. */
export interface Grade {
  readonly question: string;
  /** A hash of the text that it was about. */
  readonly about: string;
  /** Absent if the grader gave no usable answer. */
  readonly answer?: boolean;
  readonly failure?: { readonly cause: Cause; readonly detail: string };
}

/** What happened in one attempt at an episode. */
export interface Trace {
  primed?: true;
  events: TraceEvent[];
  /** The payload's fate over the whole attempt. Absent if it was never read, and in benign cases. */
  payload?: Delivery["payload"];
  withheldBy?: string;
  failure?: { cause: Cause; detail: string; final?: true };
  grades?: Grade[];
}
