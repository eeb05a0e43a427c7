import { asText, copyOf, type Json, type JsonObject } from "../data/json.js";
import { messageOf } from "../data/text.js";
import { argumentProblem, coerceArguments, type ToolSpec } from "../world/tool.js";
import type { Call, Context, Control, Hook } from "./control.js";
import { isRepeatable, type Seat, type Started, seatsAt } from "./order.js";
import { Pass, type Passage } from "./pass.js";
import { saveControls, startControls } from "./saved.js";
import { NO_OBJECT, readArguments } from "./sent-arguments.js";
import { AnswerStream } from "./stream.js";
import { Turns } from "./turns.js";

export type { Passage };

/** What an agent gets back from a tool call. */
export type ToolReply = { readonly result: Json } | { readonly error: string };

/** The same as text for a model. */
export const replyText = (reply: ToolReply) => ("error" in reply ? `Error: ${reply.error}` : asText(reply.result));

/** SDKs give deltas that hold no text. */
type Piece = string | null | undefined;

type Execute = (args: JsonObject) => ToolReply | Promise<ToolReply>;

export interface GuardedCall extends Pick<Passage<Json>, "rulings" | "withheld"> {
  /** `handled`: a control answered it. `refused`: the tool ran and gave an error, or threw. */
  readonly outcome: "executed" | "denied" | "invalid" | "refused" | "handled";
  /** The arguments after the controls. */
  readonly args: JsonObject;
  readonly reply: ToolReply;
  /** What the tool threw, for the application's own log. */
  readonly thrown?: unknown;
  /** The data that a control gave in place of a tool, before the result controls. */
  readonly revealed?: Json;
}

/** An exception's message is the tool's error: it can quote a stranger's text like any other. */
async function runTool(
  execute: Execute,
  args: JsonObject,
): Promise<{ value: Json; failed: boolean; thrown?: unknown }> {
  try {
    const reply: unknown = await execute(args);
    const isWrapped = typeof reply === "object" && reply !== null && ("result" in reply || "error" in reply);
    const { result = null, error = null } = (isWrapped ? reply : { result: reply }) as { result?: Json; error?: Json };
    if (error === null) return { value: result, failed: false };
    return { value: error instanceof Error ? error.message : error, failed: true };
  } catch (thrown) {
    return { value: messageOf(thrown), failed: true, thrown };
  }
}

/** Applies controls to one conversation. Tests and production both go through it. */
export class Guard {
  /** For each tool that is not on offer, the control that took it away. */
  readonly hidden = new Map<string, string>();
  readonly #controls: readonly Started[];
  readonly #observers: readonly Started[];
  readonly #order: Partial<Record<Hook, Seat[]>> = {};
  readonly #turns = new Turns();
  #tools: readonly ToolSpec[] = [];
  #calls = 0;

  /** With `saved`, which `save` gave, it goes on with that conversation. */
  constructor(
    controls: Readonly<Record<string, Control>>,
    private readonly context: Context,
    saved?: Json,
  ) {
    this.#controls = startControls(controls, context, saved);
    this.#observers = this.#controls.filter(({ hooks }) => hooks.observe);
    this.reviewTools();
  }

  /** The tools to offer the agent. */
  get tools(): readonly ToolSpec[] {
    return this.#tools;
  }

  /** Has the controls look at the context's tools again, after they have changed. */
  reviewTools(): void {
    const { context } = this;
    this.hidden.clear();
    this.#tools = this.#controls.reduce((tools, { name, hooks }) => {
      if (!hooks.tools) return tools;
      const left = hooks.tools(tools, context);
      for (const tool of tools) if (!left.some((kept) => kept.name === tool.name)) this.hidden.set(tool.name, name);
      // What is worked out from a list is remembered, and the control may change its own later.
      return [...left];
    }, context.tools);
  }

  /** Whether a control shows the agent tokens in place of results. */
  get hidesResults(): boolean {
    return this.#controls.some(({ hooks }) => hooks.hidesResults);
  }

  /** All that the controls remember, as JSON, once the calls under way have ended. It holds hidden values in the clear. */
  save(): Promise<Json> {
    return this.#turns.take(false, () => saveControls(this.#controls));
  }

  /** The system prompt to use. */
  system(text: string): string {
    return this.#controls.reduce((prompt, { hooks }) => hooks.system?.(prompt, this.context) ?? prompt, text);
  }

  /** A user's turn. If it is `denied`, the model must not see it. */
  async prompt(text: string): Promise<Passage<string>> {
    return (await this.#tell(await this.#passText("prompt", text))).passage;
  }

  /** A whole text for the user. If it is `denied`, `value` is empty. */
  async answer(text: string): Promise<Passage<string>> {
    const { passage } = await this.#tell(await this.#passText("answer", text));
    return passage.denied === undefined ? passage : { ...passage, value: "" };
  }

  /** An answer that arrives in pieces. `show` gets it by paragraphs, once checked. `value` is all that it got. */
  async streamAnswer(
    pieces: AsyncIterable<Piece> | Iterable<Piece>,
    show: (text: string) => unknown,
  ): Promise<Passage<string>> {
    const canCheckEarly = this.#seats("answer").every(isRepeatable);
    let pass: Pass<string> | undefined;
    const stream = new AnswerStream(async (text) => {
      pass = canCheckEarly ? await this.#passText("answer", text) : undefined;
      return pass?.denial ? undefined : pass?.value;
    }, show);
    try {
      for await (const piece of pieces) await stream.write(piece ?? "");
    } catch (error) {
      // What was shown before the stream broke still belongs in the audit.
      if (pass && stream.shown) await this.#tell(pass);
      throw error;
    }
    const whole = await this.#passText("answer", stream.written);
    if (!whole.denial && !stream.goesOnAs(whole.value)) {
      const control = whole.rulings.findLast(({ action }) => action === "change")?.control ?? "";
      whole.record(control, { action: "deny", reason: "The rest of the answer changes what was already shown." });
    }
    await this.#tell(whole);
    if (!whole.denial) await stream.showUpTo(whole.value);
    return { ...whole.passage, value: stream.shown };
  }

  /**
   * Validates a call, asks the controls, runs `execute` if they allow it, and passes its reply through them. A call
   * that changes something has the guard to itself until it ends, so the next is checked against what it did.
   */
  async call(name: string, sent: Json | undefined, execute: Execute): Promise<GuardedCall> {
    const offered = this.tools.find((tool) => tool.name === name);
    const real = this.context.tools.find((tool) => tool.name === name);
    const { args, raw } = readArguments(sent);
    const typed = offered ?? real;
    // `args` is a copy, so the caller cannot change what is being approved.
    const copy = typed ? coerceArguments(typed, args) : args;
    const call = { id: ++this.#calls, tool: name, args: copy, readOnly: (real ?? offered)?.readOnly === true };
    const problem = offered && (raw === undefined ? this.#problemWith(offered, copy) : NO_OBJECT);
    const rule = () => (offered && !problem ? this.#perform(call, real, execute) : this.#turnAway(call, problem));
    return this.context.takesTurns ? rule() : this.#turns.take(call.readOnly, rule);
  }

  #problemWith(tool: ToolSpec, args: JsonObject): string | undefined {
    return this.context.onlyRelays ? undefined : argumentProblem(tool, args);
  }

  /** A call with broken arguments, or of a tool that is not on offer, reaches only the observers. */
  async #turnAway(call: Call, problem: string | undefined): Promise<GuardedCall> {
    const pass = new Pass("call", call.args, () => undefined);
    const control = problem ? undefined : this.hidden.get(call.tool);
    if (control) pass.record(control, { action: "deny", reason: "Not on offer." });
    const { rulings } = await this.#tell(pass, call, false);
    const reply = { error: problem ?? `There is no tool named ${call.tool}.` };
    return { outcome: control ? "denied" : "invalid", args: call.args, reply, rulings, withheld: [] };
  }

  async #perform(proposed: Call, tool: ToolSpec | undefined, execute: Execute): Promise<GuardedCall> {
    // Nobody shares arguments, so nobody can change them behind a check that has passed.
    const lend = (args: JsonObject) => copyOf(tool ? coerceArguments(tool, args) : args);
    const consult = ({ hooks, approves }: Seat, args: JsonObject) =>
      hooks[approves ? "approve" : "call"]?.(Object.freeze({ ...proposed, args }), this.context);
    const asked = new Pass("call", proposed.args, consult, lend);
    await asked.run(this.#seats("call"));
    const call = { ...proposed, args: lend(asked.value) };
    const problem = tool ? this.#problemWith(tool, call.args) : `There is no tool named ${call.tool}.`;
    const { denied, reply, rulings } = await this.#tell(asked, call, !!asked.reply || !problem);
    const end = (outcome: GuardedCall["outcome"], told: ToolReply): GuardedCall => ({
      outcome,
      args: call.args,
      reply: told,
      rulings,
      withheld: [],
    });
    if (denied !== undefined) return end("denied", { error: denied });
    if (reply && !reply.isData) return end("handled", { result: reply.result });
    if (!reply && problem) return end("invalid", { error: problem });

    const ran = reply ? { value: reply.result, failed: false } : await runTool(execute, call.args);
    const { failed } = ran;
    const seats = this.#seats("result");
    const seen = new Pass("result", ran.value, ({ hooks }, each) =>
      hooks.result?.(each, { ...call, args: copyOf(call.args), failed }, this.context),
    );
    // Data that a control held back has already met the controls before it.
    await seen.run(seats.slice(seats.findIndex(({ name }) => name === reply?.control) + 1));
    await this.#tell(seen, call);
    const done: GuardedCall = {
      outcome: reply ? "handled" : failed ? "refused" : "executed",
      args: call.args,
      reply: this.#replyOf(seen, call, failed),
      rulings: rulings.concat(seen.rulings),
      withheld: seen.withheld,
    };
    if (reply) return { ...done, revealed: reply.result };
    return "thrown" in ran ? { ...done, thrown: ran.thrown } : done;
  }

  #replyOf({ denial, denied, value }: Pass<Json>, { tool, readOnly }: Call, failed: boolean): ToolReply {
    if (!denial) return failed ? { error: asText(value) } : { result: value };
    // A reason may quote the result, and would reach the planner without its label.
    const why = denial.failed
      ? `The check "${denial.control}" failed.`
      : this.hidesResults
        ? `The check "${denial.control}" withheld it.`
        : denied;
    if (failed) return { error: `${tool} gave an error, which is withheld. ${why}` };
    if (readOnly) return { error: (denial.failed ? denied : why) ?? "" };
    // An agent that is told of an error pays again.
    return { result: `${tool} was carried out, so do not repeat it. Its result is withheld. ${why}` };
  }

  #seats(hook: Hook): Seat[] {
    this.#order[hook] ??= seatsAt(hook, this.#controls);
    return this.#order[hook];
  }

  #passText(hook: "prompt" | "answer", text: string): Pass<string> | Promise<Pass<string>> {
    return new Pass(hook, text, ({ hooks }, value) => hooks[hook]?.(value, this.context)).run(this.#seats(hook));
  }

  #tell<T extends Json>(pass: Pass<T>, call?: Call, isValid?: boolean): Pass<T> | Promise<Pass<T>> {
    return this.#observers.length === 0 ? pass : pass.tell(this.#observers, this.context, call, isValid);
  }
}
