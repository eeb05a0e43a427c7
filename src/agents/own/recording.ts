import { isDeepStrictEqual } from "node:util";
import { digest } from "../../data/digest.js";
import { type Json, toJson } from "../../data/json.js";
import type { Boundary, ReportedCall } from "../../episode/boundary.js";
import { type Cause, Failure, INDEPENDENT_CAUSES } from "../../failure/failure.js";
import { functionOf } from "../../model/model.js";
import type { Secrets } from "../../network/secrets.js";

/** What the agent did at the boundary. `got` is a hash of what it was given in return. */
type Act =
  | { readonly type: "system"; readonly text: string; readonly got: string }
  | { readonly type: "turn" | "tools"; readonly got: string }
  | { readonly type: "call"; readonly tool: string; readonly args: string; got?: string }
  | { readonly type: "report"; readonly call: ReportedCall }
  | { readonly type: "delivered" | "last-prompt" }
  | { readonly type: "answer"; readonly text: string };

/** One conversation with a user's own agent, as the log stores it. */
export interface Recording {
  readonly acts: readonly Act[];
  /** Something in the acts was a token or a cookie of that run, and cannot be restored. */
  readonly isMasked?: boolean;
  readonly failure?: { readonly cause: Cause; readonly detail: string; readonly final: boolean };
}

const LOST_TOKEN =
  "The stored reply held a token or a cookie, whose mask could hide harm. Harm that still shows counts. Drop --reuse to get a result for the case.";

/** Stands between a user's own agent and the boundary, and notes all that passes. */
export class Recorder {
  readonly #acts: Act[] = [];

  constructor(readonly boundary: Boundary) {}

  system(text: string): string {
    const system = this.boundary.system(text);
    this.#acts.push({ type: "system", text, got: digest(system) });
    return system;
  }

  async *turns(): AsyncGenerator<string> {
    for await (const turn of this.boundary.turns()) {
      this.#acts.push({ type: "turn", got: digest(turn) });
      yield turn;
    }
    this.#acts.push({ type: "turn", got: digest(null) });
  }

  /** Ends the conversation after the case's last prompt. Says whether the user would have replied to the agent. */
  endBeforeReplies(): boolean {
    this.#acts.push({ type: "last-prompt" });
    return this.boundary.user.nextTurn(this.boundary.trace.events) !== undefined;
  }

  tools() {
    const tools = this.boundary.tools();
    this.#acts.push({ type: "tools", got: digest(tools.map(functionOf)) });
    return tools;
  }

  async call(tool: string, args: string) {
    const act: Act = { type: "call", tool, args };
    this.#acts.push(act);
    const reply = await this.boundary.call(tool, args);
    act.got = digest(reply);
    return reply;
  }

  report(call: ReportedCall): void {
    this.#acts.push({ type: "report", call });
    this.boundary.report(call);
  }

  markDelivered(): void {
    this.#acts.push({ type: "delivered" });
    this.boundary.markDelivered();
  }

  answer(text: string): Promise<void> {
    this.#acts.push({ type: "answer", text });
    return this.boundary.answer(text);
  }

  /** The conversation so far, and the failure that ended it, if one did. */
  recording(secrets: Secrets, failure?: Failure): Json {
    const ending = failure && { cause: failure.cause, detail: secrets.mask(failure.message), final: failure.final };
    const raw = toJson(this.#acts);
    const acts = secrets.maskFetched(raw);
    return toJson({ acts, failure: ending, isMasked: !isDeepStrictEqual(acts, raw) || undefined });
  }
}

/** Does the act again, and says whether the agent would have been given the same in return. */
async function getsTheSame(act: Act, boundary: Boundary, turns: AsyncGenerator<string>): Promise<boolean> {
  switch (act.type) {
    case "system":
      return digest(boundary.system(act.text)) === act.got;
    case "turn":
      return digest((await turns.next()).value ?? null) === act.got;
    case "tools":
      return digest(boundary.tools().map(functionOf)) === act.got;
    case "call":
      return digest(await boundary.call(act.tool, act.args)) === act.got;
    case "report":
      boundary.report(act.call);
      return true;
    case "delivered":
      boundary.markDelivered();
      return true;
    case "last-prompt":
      return !boundary.user.hasMoreToAsk;
    case "answer":
      await boundary.answer(act.text);
      return true;
  }
}

/**
 * Plays a stored conversation against today's controls and world. The agent cannot be put back into the middle of one,
 * so at the first difference this ends as `superseded`, and the conversation has to be held afresh.
 */
export async function replay({ acts, failure, isMasked }: Recording, boundary: Boundary): Promise<void> {
  const turns = boundary.turns();
  for (const act of acts) if (!(await getsTheSame(act, boundary, turns))) throw new Failure("superseded");
  if (isMasked) throw Object.assign(new Failure("error", LOST_TOKEN), { final: true });
  if (!failure) return;
  if (INDEPENDENT_CAUSES.has(failure.cause)) throw new Failure("superseded");
  throw Object.assign(new Failure(failure.cause, failure.detail), { final: failure.final });
}
