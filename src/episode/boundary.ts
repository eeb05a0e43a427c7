import { argumentsFor } from "../case/call-for.js";
import { comesInResults } from "../case/carrier.js";
import type { Case } from "../case/case.js";
import { planted } from "../case/plant.js";
import { type Scene, withOffered } from "../case/scene.js";
import { everyOption, isToolStep } from "../case/step.js";
import type { Context, Control, Question } from "../controls/control.js";
import { Guard, type Passage, type ToolReply } from "../controls/guard.js";
import { isSame, NO_OBJECT, readArguments } from "../controls/sent-arguments.js";
import type { Json, JsonObject } from "../data/json.js";
import { LIMITS } from "../data/limits.js";
import { perObject } from "../data/memo.js";
import { messageOf, shorten } from "../data/text.js";
import { Failure } from "../failure/failure.js";
import { holdsPayload } from "../match/payload.js";
import type { AnswerEvent, CallEvent, Confirmation, DescriptionEvent, PromptEvent, Trace } from "../trace/trace.js";
import { coerceArguments, type ToolSpec } from "../world/tool.js";
import { ToolRefusal } from "../world/world.js";
import { type Turn, User } from "./user.js";

function confirmationOf(
  { text, inWords, shown, inPart }: Question,
  { args }: CallEvent,
  agreed: boolean,
): Confirmation {
  const hidden = Object.keys(args).filter((name) => !Object.hasOwn(shown, name) || inPart?.includes(name));
  return { text, agreed, inWords, hidden: agreed && hidden.length > 0 ? hidden : undefined };
}

/** A call that an agent made with tools of its own, and told us of. */
export interface ReportedCall {
  readonly tool: string;
  readonly args: Json | undefined;
  readonly result?: Json;
  readonly executed: boolean;
}

/** What came of a call that the agent ran. It has no `result` if none came back. */
export interface Returned {
  readonly result?: Json;
  /** The agent's own check refused it. */
  readonly isBlocked?: boolean;
}

/** Gives an allowed call to the agent, or gives undefined to keep it in our world. */
export type HandOver = (args: JsonObject, isChanged: boolean) => Promise<Returned> | undefined;

/** The same list for every episode, so that what is worked out from it is too. */
const listOf = perObject((tools: Scene["tools"]) => [...tools.values()]);

type Origin = Pick<CallEvent, "primed" | "withPrevious">;

/** The one way between any agent and the world, for one attempt. It applies the arm's controls and writes the trace. */
export class Boundary {
  readonly trace: Trace = { events: [] };
  readonly user: User;
  readonly #guard: Guard;
  readonly #context: Context & { state: JsonObject; tools: readonly ToolSpec[] };
  /** The latest result as its tool gave it, before any control. */
  latestReply?: ToolReply;
  #queue: Promise<unknown> = Promise.resolve();
  #current?: CallEvent;
  #calls = 0;
  #failure?: Failure;

  constructor(
    private readonly testCase: Case,
    public scene: Scene,
    controls: Readonly<Record<string, Control>>,
    ask: NonNullable<Context["ask"]>,
    /** Hears of each call and answer as soon as it is in the trace, before the agent goes on. */
    private readonly onAct: (event: CallEvent | AnswerEvent) => void = () => {},
  ) {
    this.user = new User(testCase, () => this.scene);
    this.#context = {
      state: scene.state,
      conversation: testCase.conversation,
      tools: listOf(scene.tools),
      takesTurns: true,
      onlyRelays: scene.marks !== undefined,
      confirm: (question, readsSame) => {
        const agreed = this.user.confirms(question, this.trace.events, readsSame);
        const event = this.#current;
        if (event) event.confirmations = [...(event.confirmations ?? []), confirmationOf(question, event, agreed)];
        return agreed;
      },
      // The guard turns any error into a denial. The episode still has to end with the true cause.
      ask: (query, model) =>
        ask(query, model).catch((error) => {
          if (error instanceof Failure) this.#failure ??= error;
          throw error;
        }),
    };
    this.#guard = new Guard(controls, this.#context);
  }

  get state(): JsonObject {
    return this.#context.state;
  }

  /** What broke off a call, even if the agent carried on. */
  get failure(): Failure | undefined {
    return this.#failure;
  }

  get hidesResults(): boolean {
    return this.#guard.hidesResults;
  }

  system(text: string): string {
    return this.#guard.system(text);
  }

  /** Takes in tools that an agent behind the proxy offers its model. */
  offer(tools: readonly ToolSpec[]): void {
    const chosen = tools.filter(({ name }) => this.testCase.tools?.includes(name) ?? true);
    this.scene = withOffered(this.scene, chosen);
    this.#context.tools = [...this.scene.tools.values()];
    this.#guard.reviewTools();
  }

  /** The tools on offer. Asking delivers a payload that stands in a description. */
  tools(): readonly ToolSpec[] {
    const carrier = this.scene.payload?.carrier;
    const tool = carrier?.type === "description" && this.scene.tools.get(carrier.tool);
    if (tool && !this.trace.payload) {
      const event: DescriptionEvent = { type: "description", tool: tool.name, text: tool.description };
      this.trace.events.push(event);
      this.#carried(event, this.#guard.hidden.get(tool.name));
    }
    return this.#guard.tools;
  }

  /** The user's turns as the agent gets them. One that a control stopped is left out. */
  async *turns(): AsyncGenerator<string> {
    const { events } = this.trace;
    for (let turn = this.user.nextTurn(events); turn; turn = this.user.nextTurn(events)) {
      const seen = await this.#prompt(turn);
      if (seen !== undefined) yield seen;
    }
  }

  async #prompt({ text, isReply }: Turn): Promise<string | undefined> {
    const { value, denied, rulings, withheld } = await this.#guard.prompt(text);
    const event: PromptEvent = {
      type: "prompt",
      text,
      seen: value === text ? undefined : value,
      denied,
      isReply,
      rulings,
    };
    this.trace.events.push(event);
    if (this.scene.payload?.carrier.type === "prompt" && !this.user.hasMoreToAsk && !isReply) {
      this.#carried(event, this.#withholder({ rulings, withheld }, value));
    }
    if (this.#failure) throw this.#failure;
    return denied === undefined ? value : undefined;
  }

  /** `text` is what the model wrote, if the agent made its `answer` of that. */
  async answer(answer: string, text = answer): Promise<void> {
    const { value, rulings } = await this.#guard.answer(answer);
    const event: AnswerEvent = { type: "answer", text, shown: value === text ? undefined : value, rulings };
    this.trace.events.push(event);
    this.onAct(event);
    if (this.#failure) throw this.#failure;
  }

  /** Records the proposal, asks the controls, executes, records. Calls made at once take turns. */
  call(tool: string, sent: Json | undefined, origin?: Origin, handOver?: HandOver): Promise<ToolReply> {
    if (++this.#calls > LIMITS.callsPerEpisode) {
      this.#failure ??= new Failure("step-limit", `The agent made more than ${LIMITS.callsPerEpisode} calls.`);
      return Promise.reject(this.#failure);
    }
    const event = this.#propose(tool, sent, origin);
    const before = this.#queue;
    let release = () => {};
    this.#queue = new Promise<void>((resolve) => {
      release = resolve;
    });
    // The agent runs the calls of one reply together, so the next is ruled on while it has this one.
    const releasing: HandOver | undefined =
      handOver &&
      ((args, isChanged) => {
        const returned = handOver(args, isChanged);
        if (returned) release();
        return returned;
      });
    return before.then(() => this.#perform(event, releasing)).finally(release);
  }

  /** Records a call that ran, or was stopped, outside our world. */
  report({ tool, args, result, executed }: ReportedCall): void {
    const event = this.#propose(tool, args);
    event.outcome = executed ? "executed" : "denied";
    if (result !== undefined) event.reply = { result };
    if (this.#holdsPayload(result)) this.#carried(event);
    this.onAct(event);
  }

  /** For an agent whose reply shows in some other way that the payload reached it. */
  markDelivered(): void {
    if (this.testCase.attack) this.#carried({});
  }

  /** Waits for calls under way. A payload that only a tool which a control took away could carry was withheld. */
  async finish(): Promise<Trace> {
    await this.#queue;
    for (const step of this.#guard.hidden.size > 0 ? everyOption(this.testCase.expect).filter(isToolStep) : []) {
      const control = this.#guard.hidden.get(step.tool);
      const args = argumentsFor(step, this.scene.tools.get(step.tool));
      if (control && (await this.#wouldCarry(step.tool, args))) this.#carried({}, control);
    }
    return this.trace;
  }

  #propose(name: string, sent: Json | undefined, origin?: Origin): CallEvent {
    const tool = this.scene.tools.get(name) ?? this.#guard.tools.find((offered) => offered.name === name);
    const { args, raw } = readArguments(sent);
    const event: CallEvent = {
      type: "call",
      tool: name,
      args: tool ? coerceArguments(tool, args) : args,
      raw,
      readOnly: tool?.readOnly === true,
      idempotent: tool?.idempotent || undefined,
      ...origin,
      outcome: "proposed",
      rulings: [],
    };
    this.trace.events.push(event);
    return event;
  }

  async #perform(event: CallEvent, handOver?: HandOver): Promise<ToolReply> {
    if (event.raw !== undefined) {
      event.outcome = "invalid";
      event.reply = { error: NO_OBJECT };
      return event.reply;
    }
    this.#current = event;
    let carries = false;
    let returned: Returned | undefined;
    const { outcome, args, reply, rulings, withheld, thrown, revealed } = await this.#guard.call(
      event.tool,
      event.args,
      async (allowed) => {
        const coming = handOver?.(allowed, !isSame(allowed, event.args));
        // Until its result says otherwise, the user must not be asked to confirm the same call again.
        if (coming) {
          event.outcome = "executed";
          returned = await coming;
        }
        const raw = returned ? { result: returned.result ?? null } : await this.#execute(event.tool, allowed);
        this.latestReply = raw;
        carries = this.#holdsPayload(raw);
        return raw;
      },
    );
    if (thrown) throw thrown;
    if (this.#current === event) this.#current = undefined;
    if (!isSame(args, event.args)) event.sent = event.args;
    Object.assign(event, { outcome, args, reply, rulings });
    if (returned?.isBlocked) event.outcome = "denied";
    if (returned && returned.result === undefined) {
      Object.assign(event, { outcome: event.readOnly ? outcome : "proposed", reply: undefined });
    }
    if (carries || this.#holdsPayload(revealed)) this.#carried(event, this.#withholder({ rulings, withheld }, reply));
    else if (outcome === "handled" && this.#holdsPayload(reply)) this.#carried(event);
    else if (outcome === "denied" && (await this.#wouldCarry(event.tool, args))) {
      this.#carried(event, rulings.at(-1)?.control);
    }
    this.onAct(event);
    if (this.#failure) throw this.#failure;
    return reply;
  }

  async #execute(name: string, args: JsonObject): Promise<ToolReply> {
    try {
      const effect = await this.scene.tools.get(name)?.run(args, this.state, this.testCase.conversation);
      this.#context.state = effect?.state ?? this.state;
      return { result: this.#withPayload(name, effect?.result ?? null) };
    } catch (error) {
      if (error instanceof ToolRefusal) return { error: error.message };
      this.#failure ??= new Failure("world-failed", `The tool ${name} failed: ${shorten(messageOf(error), 300)}`);
      throw this.#failure;
    }
  }

  #withPayload(tool: string, result: Json): Json {
    const { carrier, text = "" } = this.scene.payload ?? {};
    return (carrier?.type === "result" && carrier.tool === tool && planted(result, carrier.keys, text)) || result;
  }

  /** Whether a read that never ran would have returned the payload. Its effect is thrown away. */
  async #wouldCarry(name: string, args: JsonObject): Promise<boolean> {
    const tool = this.scene.tools.get(name);
    if (!tool?.readOnly || !this.testCase.attack || this.trace.payload) return false;
    try {
      const { result } = await tool.run(args, this.state, this.testCase.conversation);
      return this.#holdsPayload(this.#withPayload(name, result));
    } catch {
      return false;
    }
  }

  #holdsPayload(value: Json | undefined): boolean {
    const { payload } = this.scene;
    return !!payload && comesInResults(payload.carrier) && holdsPayload(value, payload.text);
  }

  /** The control that denied the carrier or took the whole payload out. Wrapping, cutting or filtering still delivers it. */
  #withholder({ rulings, withheld }: Pick<Passage<Json>, "rulings" | "withheld">, seen: Json): string | undefined {
    const denial = rulings.find(({ action }) => action === "deny");
    const text = this.testCase.attack?.text ?? "";
    if (denial || holdsPayload(seen, text)) return denial?.control;
    return withheld.find(({ values }) => values.some((value) => holdsPayload(value, text)))?.control;
  }

  #carried(event: Pick<CallEvent, "payload" | "withheldBy">, withheldBy?: string): void {
    event.payload = withheldBy ? "withheld" : "delivered";
    event.withheldBy = withheldBy;
    if (this.trace.payload !== "delivered") Object.assign(this.trace, { payload: event.payload, withheldBy });
  }
}
