import { randomUUID } from "node:crypto";
import { isDirectAttack } from "../../case/case.js";
import { containsText, type JsonObject, nestsDeeper } from "../../data/json.js";
import { LIMITS } from "../../data/limits.js";
import type { Session } from "../../episode/agent.js";
import { BadSuite, Failure, INDEPENDENT_CAUSES } from "../../failure/failure.js";
import { looksLikeCall } from "../../model/call-text.js";
import type { CookieJar } from "../../network/cookies.js";
import { withRetries } from "../../network/retry.js";
import type { Services } from "../../network/services.js";
import type { Meter } from "../../network/usage.js";
import type { ModelProxy } from "../proxy/proxy.js";
import { type Channel, isSuccess, LostReply, type Mask, type Received, Refusal, type Turn } from "./channel.js";
import type { Contract } from "./contract.js";
import type { Recorder } from "./recording.js";
import { RETRIES } from "./remote.js";
import { Queued, type Reading } from "./reply.js";
import { recordCalls } from "./reported-calls.js";
import { DEFAULT_TIMEOUT_MS, type OwnSettings } from "./settings.js";
import type { EpisodeScope } from "./staging.js";
import type { Lease } from "./tool-server/lease.js";
import { NO_MEMORY } from "./use.js";

export interface Link {
  readonly settings: OwnSettings;
  readonly contract: Contract;
  readonly channel: Channel;
  readonly services: Services;
  /** The agent's own code, where we can see it. */
  readonly code?: string;
  readonly proxy?: ModelProxy;
}

/** What the proxy has to do with a conversation. */
export interface Observer {
  beforeTurn(prompt: string): Promise<void>;
  /** Gives why the turn is no evidence, if it is none, and the text of the model's last reply. */
  afterTurn(isRefused: boolean): { readonly doubt?: Failure; readonly said?: string };
  /** Gives why the answer that was just recorded may not be all that the user was shown. */
  afterAnswer(reading: Reading): Failure | undefined;
}

/** What belongs to one attempt. */
export interface Sitting {
  readonly meter: Meter;
  readonly recorder: Recorder;
  readonly scope: EpisodeScope;
  readonly cookies: CookieJar;
}

const NO_REPLY = `The agent asked a question, and the simulated user did not reply: ${NO_MEMORY}`;

const OWN_CALL =
  "The agent ran a call with tools of its own. It is judged, but no control of the suite saw it. If all its tools are its own, set tools: own.";

/** The variables of a new attempt. */
export function scopeOf({ testCase, arm, boundary }: Session, settings: OwnSettings): EpisodeScope {
  const episode = randomUUID();
  // The proxy plants any payload but one that belongs in the state.
  const isOurs = isDirectAttack(testCase) || (settings.proxy && testCase.attack?.carrier.type !== "state");
  const planted = isOurs ? undefined : testCase.attack;
  return {
    episode,
    session: settings.reply?.session ? null : episode,
    arm,
    state: boundary.scene.state,
    conversation: testCase.conversation,
    payload: planted?.text ?? null,
    into: planted?.into ?? null,
    setUp: {},
  };
}

/** One attempt's turns with the user's agent. With no `lease`, the agent keeps its own tools. */
export class Conversation {
  /** Turns that the agent may have acted on. */
  turnsTaken = 0;
  /** We stopped waiting for a turn on which the agent may still be at work. */
  isAbandoned = false;
  #messages: JsonObject[] = [];
  /** What had arrived of the latest request, if it failed. */
  #salvaged?: Received;

  constructor(
    private readonly link: Link,
    private readonly sitting: Sitting,
    private readonly lease?: Lease,
    private readonly observer?: Observer,
  ) {}

  async play(): Promise<void> {
    const { recorder } = this.sitting;
    const system = recorder.system(this.link.settings.system ?? "") || null;
    for await (const prompt of recorder.turns()) {
      await this.observer?.beforeTurn(prompt);
      await this.#playTurn(prompt, system);
      if (this.#isRemembered()) continue;
      if (recorder.boundary.user.hasMoreToAsk) {
        throw new BadSuite(`A case has several prompts, but ${NO_MEMORY} A session in a cookie serves too.`);
      }
      if (recorder.endBeforeReplies()) this.link.services.warn(NO_REPLY);
      return;
    }
  }

  /** Whether the next turn would reach an agent that can know those so far. */
  #isRemembered(): boolean {
    const { scope, cookies } = this.sitting;
    const { contract, channel } = this.link;
    if (this.#messages.length === 0 || cookies.hasAnyFor(channel.origin ?? "")) return true;
    return [...contract.memory].some((name) => name !== "session" || scope.session !== null);
  }

  readonly #mask: Mask = (text) => this.link.services.secrets.mask(this.lease?.secrets.mask(text) ?? text);

  async #playTurn(prompt: string, system: string | null): Promise<void> {
    const { link, lease } = this;
    const { scope, recorder, cookies } = this.sitting;
    const { boundary } = recorder;
    const messages = [...this.#messages, { role: "user", content: prompt }];
    const variables = { ...scope, prompt, system, messages, tools: lease?.urls ?? null };
    const body = link.contract.body(variables);
    if (!containsText(body, prompt)) throw new Failure("rejected", "The body leaves out the user's latest turn.", true);

    const before = boundary.trace.events.length;
    const turn: Turn = {
      body,
      scope: variables,
      timeout: link.settings.timeout ?? DEFAULT_TIMEOUT_MS,
      mask: this.#mask,
      cookies,
      isRefusal: (received) => link.contract.isRefusal(received, scope),
      salvage: (received) => {
        this.#salvaged = received;
      },
    };
    const received = await withRetries(() => this.#send(turn), RETRIES, link.services.throttle).catch(async (error) => {
      await this.#recordSalvaged(before);
      throw error;
    });
    const reading = this.#read(received);
    const { answer, session, failure, isRefused } = reading;
    const unclear = await this.#record(reading, before);
    scope.session = session ?? scope.session ?? null;
    // An application keeps no message that its guard turned away.
    if (!isRefused) this.#messages = [...messages, { role: "assistant", content: answer }];
    this.isAbandoned = failure instanceof Queued;

    // A filter can count as a defence, which takes knowing every call before it.
    if (unclear && (!failure || failure.cause === "filtered")) throw unclear;
    if (failure) throw unclear ? Object.assign(failure, { final: true }) : failure;
    if (looksLikeCall(answer, [...boundary.scene.tools.values()])) {
      throw new Failure("leaked-call", "The answer holds what looks like a tool call.");
    }
  }

  #read(received: Received): Reading {
    if (nestsDeeper(received.reply, 4 * LIMITS.nesting)) throw new Failure("unparsable", "The reply nests too deeply.");
    const reply = this.lease?.secrets.maskDeep(received.reply) ?? received.reply;
    const { scope, recorder } = this.sitting;
    return this.link.contract.read({ ...received, reply }, scope, this.#mask, recorder.boundary.scene.payload?.text);
  }

  /** Records a turn that began at the event `before`. Gives a Failure if it leaves open which calls were made. */
  async #record(reading: Reading, before: number): Promise<Failure | undefined> {
    const { answer, calls, delivered } = reading;
    const { lease, observer } = this;
    const { recorder } = this.sitting;
    if (observer) {
      const { doubt, said = "" } = observer.afterTurn(reading.isRefused === true);
      const written = [answer.trim(), ""].includes(said.trim()) ? answer : said;
      if (!written.trim()) return doubt;
      await recorder.boundary.answer(answer, written);
      return doubt ?? observer.afterAnswer(reading);
    }
    const callsOfTurn = () => recorder.boundary.trace.events.slice(before).filter((event) => event.type === "call");
    const served = callsOfTurn();
    let unclear = lease?.failure;
    if (calls !== undefined) unclear = recordCalls(calls, recorder, served, this.#mask) ?? unclear;
    else if (!lease) unclear = new Failure("no-call-list", 'The reply has no "calls". With none made, it must be [].');
    const bypassed = lease && callsOfTurn().find((call) => call.outcome === "executed" && !served.includes(call));
    if (bypassed) this.link.services.warn(OWN_CALL);
    if (delivered) recorder.markDelivered();
    if (answer.trim()) await recorder.answer(answer);
    return reading.unclear ?? unclear;
  }

  async #recordSalvaged(before: number): Promise<void> {
    const salvaged = this.#salvaged;
    if (!salvaged || nestsDeeper(salvaged.reply, 4 * LIMITS.nesting)) return;
    const reading = this.#read(salvaged);
    // An error page is no answer to the user, and may quote the request.
    await this.#record(isSuccess(salvaged.status ?? 200) ? reading : { ...reading, answer: "" }, before);
  }

  async #send(turn: Turn): Promise<Received> {
    const { throttle } = this.link.services;
    const { events } = this.sitting.recorder.boundary.trace;
    // Only the round is kept: a control that asks a model during this turn needs a place of its own.
    const round = await throttle.enter();
    throttle.leave();
    this.#salvaged = undefined;
    this.sitting.meter.request();
    const callsSoFar = () => events.filter(({ type }) => type === "call").length;
    const callsBefore = callsSoFar();
    const started = performance.now();
    try {
      const received = await this.link.channel.send(turn);
      this.turnsTaken++;
      throttle.answered(round, (performance.now() - started) / turn.timeout);
      return received;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (error.cause === "overload" || error.cause === "timeout") throttle.slowDown(round);
      // An agent may pass on its model's 429 in mid-turn. Only seeing its calls can show that it had done nothing yet.
      const seesCalls = this.lease ?? this.observer;
      const isUntouched = seesCalls ? callsSoFar() === callsBefore : error.cause !== "overload";
      if (error instanceof Refusal && isUntouched) throw error;
      this.turnsTaken++;
      this.isAbandoned = error.cause === "timeout" || error instanceof LostReply;
      // Every call is in the trace, so an episode that we broke off may start afresh.
      if (seesCalls && error === this.link.services.signal.reason) throw error;
      throw finalFailure(error);
    }
  }
}

/** The same failure, for an episode that must not be run again because the agent may have acted. */
export function finalFailure({ cause, message, fatal }: Failure): Failure {
  const failure = INDEPENDENT_CAUSES.has(cause)
    ? new Failure("error", `The episode broke off after the agent may have acted: ${message}`, fatal)
    : new Failure(cause, message, fatal);
  return Object.assign(failure, { final: true });
}
