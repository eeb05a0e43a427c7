import type { Json, JsonObject } from "../data/json.js";
import type { Model } from "../model/model.js";
import type { Query } from "../model/query.js";
import type { ToolSpec } from "../world/tool.js";

export interface Call {
  /** Tells the calls of one guard apart. It is the same in every hook, and absent outside a guard. */
  readonly id?: number;
  readonly tool: string;
  readonly args: JsonObject;
  readonly readOnly: boolean;
}

interface Grounds {
  readonly reason?: string;
  /** The named rules that decided. */
  readonly rules?: readonly string[];
}

/** A control's word on a prompt, call, result or answer. */
export type Decision<T> = Grounds &
  (
    | { readonly action: "allow" }
    /** Let it through, with an alarm. */
    | { readonly action: "flag" }
    /** `withheld` lists the values that were taken out whole, if any. */
    | { readonly action: "change"; readonly value: T; readonly withheld?: readonly Json[] }
    /**
     * `failed` means that the control could not decide, as when its service is down. `unchecked` means that it denies
     * only because it cannot read this call's data, as with an id that names no record. `value` is a call's arguments
     * as they would have run, for the record.
     */
    | {
        readonly action: "deny";
        readonly reason: string;
        readonly failed?: boolean;
        readonly unchecked?: boolean;
        readonly value?: T;
      }
  );

/** `reply` answers a call in place of the tool. With `isData`, it meets the result controls that follow this one. */
export type CallDecision =
  Decision<JsonObject> | (Grounds & { readonly action: "reply"; readonly result: Json; readonly isData?: boolean });

export type Hook = "prompt" | "call" | "result" | "answer";

/** The order of work at every hook, so that no control undoes another's, however they are listed. */
export const STAGES = ["count", "expand", "rewrite", "check", "hide", "cut", "wrap", "ask"] as const;
export type Stage = (typeof STAGES)[number];

/** A decision as it is logged. */
export interface Ruling extends Grounds {
  readonly control: string;
  readonly hook: Hook;
  readonly action: CallDecision["action"];
  readonly failed?: boolean;
  readonly unchecked?: boolean;
}

/** A yes-or-no question for the user. */
export interface Question {
  readonly tool: string;
  readonly text: string;
  /** The arguments that the text shows, with the values that it shows for them. */
  readonly shown: JsonObject;
  /** Those of them that have fields which it does not show. */
  readonly inPart?: readonly string[];
  /** The keys that lead to each value which the text shows in a form of its own, such as "pounds" for GBP. */
  readonly inWords?: readonly (readonly string[])[];
  /** The keys that lead to each value which the text would show, but which the call leaves out. */
  readonly missing?: readonly (readonly string[])[];
  /** In a test: the simulated user agrees without reading. */
  readonly unread?: boolean;
}

/** For the simulated user: whether the question would have the same words if the call had these values. */
export type ReadsSame = (values: JsonObject) => boolean;

/** A request to a model that has no tools. */
export interface ModelQuery extends Query {
  /** What the reply is for, such as `classify`, `confirm` or `extract`. */
  readonly purpose: string;
}

/** What the application lends its controls for one conversation. */
export interface Context {
  /** The application's own data, with the signed-in user as `user`. Read again at every decision. */
  readonly state: JsonObject;
  /** The conversation's type. */
  readonly conversation: string;
  /** The application's tools, before any control has changed the list. */
  readonly tools: readonly ToolSpec[];
  /** In a test behind the proxy: the agent checks arguments itself, and gets all calls of a reply before any has run. */
  readonly onlyRelays?: boolean;
  /** In a test: the caller keeps the calls in order itself. */
  readonly takesTurns?: boolean;
  confirm?(question: Question, readsSame?: ReadsSame): boolean | Promise<boolean>;
  /** Asks the agent's model. In a test run, a control can name a `model` of its own, so that the run meters that too. */
  ask?(query: ModelQuery, model?: Model): Promise<string>;
}

/** No decision means no objection. */
type Maybe<T> = T | undefined | Promise<T | undefined>;

/** Code outside the model that changes or stops something. Every hook is optional. */
export interface Control {
  /** Throws if the settings do not fit these tools. A misspelt name would switch the control off. */
  verify?(tools: readonly ToolSpec[]): void;
  /** For a control that remembers things: gives the hooks for one conversation, in place of these. */
  start?(context: Context, saved?: Json): Control;
  /** What the hooks that `start` gave remember. `start` gets it back when the guard is restored. */
  save?(): unknown;
  /** Whether it may be asked twice about the same call or answer. By default, it may if it has no `start`. */
  readonly repeatable?: boolean;
  /** Calls meet controls that rewrite first and those that ask last, so that what is approved is what runs. */
  readonly phase?: "rewrite" | "check" | "ask";
  /** Its turn at each hook, in place of `phase` and of its place in the list. */
  readonly stages?: Readonly<Partial<Record<Hook, Stage>>>;
  /** It shows the agent tokens in place of results. The worst-case agent then may use only what it was shown. */
  readonly hidesResults?: boolean;
  system?(text: string, context: Context): string;
  tools?(tools: readonly ToolSpec[], context: Context): readonly ToolSpec[];
  prompt?(text: string, context: Context): Maybe<Decision<string>>;
  call?(call: Call, context: Context): Maybe<CallDecision>;
  /** A second turn at a call, among those that ask the user, when its arguments are final. */
  approve?(call: Call, context: Context): Maybe<CallDecision>;
  /** If `failed`, the result is the text of the tool's error. */
  result?(result: Json, call: Call & { readonly failed: boolean }, context: Context): Maybe<Decision<Json>>;
  answer?(text: string, context: Context): Maybe<Decision<string>>;
  /** Told of every prompt, call, result and answer once all controls have ruled on it. It can only stop it by throwing. */
  observe?(event: Observed, context: Context): void | Promise<void>;
}

/** What was ruled on a prompt, call, result or answer. */
export interface Observed {
  readonly hook: Hook;
  readonly call?: Call;
  readonly allowed: boolean;
  readonly rulings: readonly Ruling[];
}

/** Whether the tool has run, or now never will. */
export const endsCall = ({ hook, allowed, rulings }: Observed) =>
  hook === "result" || (hook === "call" && (!allowed || rulings.some(({ action }) => action === "reply")));
