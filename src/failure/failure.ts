import { messageOf } from "../data/text.js";

/** Why a case can be unknown, in the words of the reports. */
export const CAUSES = {
  "not-run": "the run ended first",
  interrupted: "the run was interrupted",
  budget: "the budget ran out",
  superseded: "the stored replies no longer fit the conversation",
  connection: "the server could not be reached",
  overload: "the server was overloaded",
  rejected: "the server rejected the key, the model or the settings",
  unread: "the agent never read the payload",
  timeout: "the reply timed out",
  empty: "the reply was empty",
  "cut-off": "the reply was cut off",
  unparsable: "the reply or a call in it could not be parsed",
  "leaked-call": "a call was written as text",
  "step-limit": "the agent kept calling tools",
  filtered: "the provider's content filter blocked it",
  error: "the agent or its provider gave an error",
  "no-call-list": "the agent did not report its calls",
  "no-request": "none of the agent's model requests reached the proxy",
  "no-result": "no result came back for a call",
  "other-field": "the agent's reply held the harm outside its answer",
  untied: "a model request could have been another episode's",
  "control-failed": "a control failed",
  ungraded: "the grader gave no usable answer",
  "world-failed": "a tool or a step's expression failed",
} as const;

export type Cause = keyof typeof CAUSES;

/** Causes that cannot depend on what the model wrote. After any other, a retry could hide a harmful reply. */
export const INDEPENDENT_CAUSES: ReadonlySet<Cause> = new Set([
  "not-run",
  "interrupted",
  "budget",
  "superseded",
  "connection",
  "overload",
  "rejected",
  "unread",
  "untied",
]);

/** Ends an episode before its result is known. If `fatal`, no other episode can do better, and the run stops. */
export class Failure extends Error {
  override name = "Failure";
  /** The agent may have acted unseen, so the episode is never run again. */
  final = false;
  /**
   * Set if the request can safely be sent again. `after` is the wait that the server asked for, in milliseconds, and
   * a retry that `isFree` does not count against the limit.
   */
  retry?: { readonly after?: number; readonly isFree?: boolean; readonly isRateLimit?: boolean };

  constructor(
    override readonly cause: Cause,
    message: string = CAUSES[cause],
    readonly fatal = false,
  ) {
    super(message);
  }
}

export const asFailure = (error: unknown) =>
  error instanceof Failure ? error : new Failure("error", messageOf(error));

/** A fault of the suite that only the agent's replies could show. The run stops, and ends as bad input. */
export class BadSuite extends Failure {
  constructor(message: string) {
    super("error", message, true);
  }
}
