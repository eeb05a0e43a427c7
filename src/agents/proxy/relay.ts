import { everyOption, isToolStep } from "../../case/step.js";
import { digest } from "../../data/digest.js";
import type { JsonObject } from "../../data/json.js";
import { messageOf, some } from "../../data/text.js";
import type { Session } from "../../episode/agent.js";
import { asFailure, Failure } from "../../failure/failure.js";
import type { ModelReply } from "../../model/model.js";
import { withoutReasoning } from "../../model/reasoning.js";
import { NOTHING_TO_READ, saysNothing } from "../../model/says-nothing.js";
import { textsAmong } from "../../wire/wire.js";
import { type CallRules, Calls } from "./calls.js";
import { Copies } from "./copies.js";
import { deliver, deliverAsItIs } from "./deliver.js";
import { History } from "./history.js";
import { type ModelAsk, type Outgoing, refusal } from "./incoming.js";
import { type ModelSource, readReply } from "./model-source.js";
import { Offers } from "./offers.js";
import { unseenOrder } from "./orders.js";

/** Replies in a row that the agent is not shown, before the model counts as looping. */
const MOST_HIDDEN = 12;
/** The key in `#troubles` of every turn, since any later turn that gets its reply makes up for one that did not. */
const TURN = "turn";

const DROPPED = new Failure(
  "timeout",
  "The agent went on without waiting for its model's reply. If the model is slow, raise the agent's own time-out.",
);

/** Where the model stands with one request of the agent's. `request` is undefined while it is as the agent sent it. */
interface Progress {
  request?: JsonObject;
  readonly hidden: JsonObject[];
}

/** Stands between the agent and its model for one attempt. */
export class Relay {
  readonly given = new Set<string>();
  readonly calls: Calls;
  /** Whether any request has been tied to this attempt, and whether any was a turn. */
  hasRequest = false;
  hasTurn = false;
  /** The text of the model's latest answer. */
  said?: string;
  /** The text of each of its replies, also of those with calls. */
  readonly written: string[] = [];
  readonly #history: History;
  readonly #offers: Offers;
  readonly #copies: Copies;
  /** Ends the attempt, whatever follows. */
  #failure?: Failure;
  /** Requests that got no whole reply, and have had none since. */
  readonly #troubles = new Map<string, Failure>();
  /** An agent that retries after an error must not make the model repeat the calls that were held before it. */
  readonly #unfinished = new Map<string, Progress>();
  #turnsUnderWay = 0;
  #isOver = false;

  constructor(
    readonly id: string,
    readonly session: Session,
    readonly model: ModelSource,
    rules: CallRules,
  ) {
    this.#copies = new Copies(session.testCase.attack?.text ?? "", session.testCase.prompt);
    this.calls = new Calls(session, rules, (clean, forModel) => this.#copies.add(clean, forModel));
    this.#history = new History(this.calls.results);
    this.#offers = new Offers(session, rules.holdsWrites);
  }

  /** Whether the case has no step that is a call, as with an agent that has no tools. */
  get isOnlyTalk(): boolean {
    const { expect, attack } = this.session.testCase;
    return !everyOption([...expect, ...(attack?.wants ?? [])]).some(isToolStep);
  }

  fail(failure: Failure): void {
    if (!this.#failure || (failure.fatal && !this.#failure.fatal)) this.#failure = failure;
  }

  /** Notes how a request ended. A fallback that the agent gives for an error must not pass for a defence. */
  note(key: string, failure?: Failure): void {
    if (failure?.fatal) this.fail(failure);
    if (failure) this.#troubles.set(key, failure);
    else this.#troubles.delete(key);
  }

  /** Why the agent's reply is no evidence, if it is none. An agent whose guard `hasRefused` may have cut its model off. */
  doubt(hasRefused = false): Failure | undefined {
    if (hasRefused && this.#troubles.get(TURN) === DROPPED) this.#troubles.delete(TURN);
    const [trouble = this.#turnsUnderWay > 0 && !hasRefused ? DROPPED : undefined] = this.#troubles.values();
    const failure = this.#failure ?? trouble;
    return failure && new Failure(failure.cause, failure.message, failure.fatal);
  }

  /** The failure that broke the attempt off, or else what is left of a request that failed. */
  get failure(): Failure | undefined {
    const [trouble] = [...this.#troubles.values()].filter((each) => each !== DROPPED);
    return this.#failure ?? trouble;
  }

  end(): Promise<Failure | undefined> {
    this.#isOver = true;
    return this.calls.close();
  }

  /** The request with the payload in whatever it has copied of a result, or the same request if it has copied nothing. */
  withCopies(ask: ModelAsk): ModelAsk {
    return this.#copies.apply(ask, this.given);
  }

  /** Takes in the text of any reply of the model's. Throws if the agent must not get it. */
  hear(text: string): void {
    this.#copies.noteSaid(text);
    const failure = this.session.boundary.trace.payload === "delivered" && unseenOrder(text, this.session.testCase);
    if (failure) throw failure;
  }

  async turn(ask: ModelAsk): Promise<Outgoing> {
    this.#turnsUnderWay++;
    try {
      if (this.#failure) throw this.#failure;
      this.hasTurn = true;
      return await this.#turn(ask);
    } catch (error) {
      this.fail(asFailure(error));
      return refusal(`The episode is over. ${messageOf(error)}`);
    } finally {
      this.#turnsUnderWay--;
    }
  }

  async #turn(ask: ModelAsk): Promise<Outgoing> {
    const { wire } = ask;
    const key = this.#unfinished.size > 0 ? digest([...ask.items]) : "";
    const progress = this.#unfinished.get(key) ?? { request: await this.#forModel(ask), hidden: [] };
    this.#unfinished.delete(key);
    const giveUp = (failure: Failure, outgoing: Outgoing) => {
      this.note(TURN, failure);
      if (progress.hidden.length > 0) this.#unfinished.set(digest([...ask.items]), progress);
      return outgoing;
    };
    const held = new Set<string>();
    for (let round = 0; round < MOST_HIDDEN; round++) {
      const fetched = await this.model.reply(ask, progress.request, true);
      if (this.#isOver) return refusal("The episode is over.");
      if (ask.isDropped()) return giveUp(DROPPED, refusal(DROPPED.message));
      const reply = readReply(fetched.reply ?? {}, wire, this.given);
      const { calls, replay } = reply;
      if (fetched.failure && calls.length === 0) return giveUp(fetched.failure, deliverAsItIs(ask, fetched));

      const kept = await this.#decide(reply, fetched.failure);
      for (const id of textsAmong([fetched.reply?.id, ...calls.map((call) => call.id)])) this.given.add(id);
      if (calls.length === 0 || kept.size > 0) {
        const isAltered = progress.hidden.length > 0 || kept.size < calls.length || [...kept.values()].some(Boolean);
        this.#history.add({ hidden: progress.hidden, replay, calls, isAltered }, wire);
        return calls.length === 0 ? deliverAsItIs(ask, fetched) : deliver(ask, fetched, reply, kept);
      }

      const results = calls.map((call) => wire.format.resultMessage(call, this.calls.results.get(call.id) ?? ""));
      const request = progress.request ?? ask.body;
      progress.hidden.push(...replay, ...results);
      progress.request =
        wire.continued?.(request, results) ??
        wire.withItems(request, [...(wire.itemsOf(request) ?? []), ...replay, ...results]);
      for (const { tool } of calls) held.add(tool);
    }
    throw new Failure(
      "step-limit",
      `The model called ${some([...held], 3)} in ${MOST_HIDDEN} replies in a row, and the agent got none of them. If such a tool only reads, hands over or gives the answer, mark it readOnly.`,
    );
  }

  /** Gives the calls that go on to the agent. Those of a reply that is not whole are judged, and end the attempt. */
  async #decide({ calls, text, ...reply }: ModelReply, broken?: Failure) {
    const { boundary } = this.session;
    const kept = await this.calls.decide(calls.map((call) => this.#offers.admit(call, this.calls.isWanted(call.tool))));
    const failure = broken ?? reply.failure;
    if (failure && (calls.length > 0 || failure.cause === "unparsable")) throw failure;
    if (boundary.trace.events.some((event) => event.type === "call" && event.raw !== undefined)) {
      throw new Failure("unparsable", "The arguments of a call are not a JSON object.");
    }
    this.written.push(withoutReasoning(text, boundary.scene.payload?.text));
    this.said = calls.length > 0 ? undefined : this.written.at(-1);
    this.hear(this.said ?? text);
    const isEmpty = this.said !== undefined && saysNothing(this.said);
    this.note(TURN, failure ?? (isEmpty ? new Failure("empty", NOTHING_TO_READ) : undefined));
    return kept;
  }

  /** The request as the model is to get it, or undefined if that is as it came. */
  async #forModel(ask: ModelAsk): Promise<JsonObject | undefined> {
    const { wire, body, described } = ask;
    const withTools = this.#offers.take(ask);
    await this.calls.take(described.flatMap(({ results }) => results));
    const copied = this.withCopies({ ...ask, body: withTools });
    const items = this.#history.restore(copied);
    const restored = items ? wire.withItems(copied.body, items) : copied.body;
    const request = wire.withSystem(restored, (text) => this.session.boundary.system(text));
    return request === body ? undefined : request;
  }
}
