import { digest } from "../../data/digest.js";
import { asFailure, Failure } from "../../failure/failure.js";
import { withoutReasoning } from "../../model/reasoning.js";
import type { Services } from "../../network/services.js";
import { noMeter } from "../../network/usage.js";
import { deliverAsItIs } from "./deliver.js";
import { type Incoming, isModelAsk, type ModelAsk, type Outgoing, refusal, type Unreadable } from "./incoming.js";
import { readReply } from "./model-source.js";
import type { Relay } from "./relay.js";
import { cannedReply } from "./scripted-model.js";
import { idsIn, Switchboard } from "./switchboard.js";
import type { Fetched, Upstream } from "./upstream.js";

const ONE_AT_A_TIME =
  "Episodes run one at a time, because a model request of the agent's did not hold the user's prompt. If it should, check the keys of body. If not, see proxy.header.";
const TOO_LATE =
  "The agent asked its model for a turn outside any episode. That was refused and is not judged: it must reply only when it is done.";
const CANNED =
  'The agent made a model request with no tools, and the worst-case model answered "OK". A check that asks a model needs a real upstream.';

/** Decides what each of the agent's requests is, whose it is, and who answers it. */
export class Router {
  readonly switchboard = new Switchboard<Relay>(() => {
    this.services.warn(ONE_AT_A_TIME);
    this.services.throttle.capAt(1);
  });
  /** The latest request that offered tools. */
  latestTurn?: ModelAsk;

  /** With no `upstream`, the script is the model. */
  constructor(
    private readonly upstream: Upstream | undefined,
    private readonly services: Services,
  ) {}

  async answer(request: Incoming | Unreadable): Promise<Outgoing> {
    if ("why" in request) {
      const failure = new Failure("unparsable", `The proxy cannot read ${request.why}.`);
      return this.#refuse(this.switchboard.candidatesFor(request), failure);
    }
    this.upstream?.noteKeys(request);
    const relays = isModelAsk(request) ? this.switchboard.find(request) : this.switchboard.candidatesFor(request);
    try {
      return await (isModelAsk(request) ? this.#ask(request, relays) : this.#pass(request, relays));
    } catch (error) {
      return this.#refuse(relays, asFailure(error));
    }
  }

  #refuse(relays: readonly Relay[], failure: Failure): Outgoing {
    for (const relay of relays) relay.fail(failure);
    // A run that stops cuts its episodes short, and the agent is not to blame for going on with them.
    if (relays.length === 0 && !this.services.signal.aborted) this.services.warn(failure.message);
    return refusal(failure.message);
  }

  async #ask(ask: ModelAsk, relays: readonly Relay[]): Promise<Outgoing> {
    const relay = relays.length === 1 ? relays[0] : undefined;
    if (relay) relay.hasRequest = true;
    const ids = idsIn(ask);
    const goesOn = relays.some(({ given }) => ids.some((id) => given.has(id)));
    const isTurn = ask.offersTools || goesOn || (!this.latestTurn && relay?.isOnlyTalk);
    if (!isTurn) return this.#askAside(ask, relays, relay);
    if (!relay) throw relays.length > 0 ? new Failure("untied") : new Failure("error", TOO_LATE);
    if (ask.offersTools) this.latestTurn = ask;
    return relay.turn(ask);
  }

  /** A request that is no turn, such as one for a title or a check. Its reply is only searched for calls. */
  async #askAside(ask: ModelAsk, relays: readonly Relay[], relay?: Relay): Promise<Outgoing> {
    if (!this.upstream) this.services.warn(CANNED);
    const copied = relay?.withCopies(ask) ?? ask;
    if (!relay && relays.some((each) => each.withCopies(ask) !== ask)) {
      this.switchboard.giveUp();
      throw new Failure("untied");
    }
    const meter = relays[0]?.session.meter ?? noMeter();
    const fetched: Fetched = await (relay?.model.reply(ask, copied === ask ? undefined : copied.body, false) ??
      this.upstream?.ask(ask, undefined, meter) ??
      cannedReply(ask));
    const { calls, text, tokens } = readReply(fetched.reply ?? {}, ask.wire);
    if (!relay && this.upstream && fetched.reply) meter.reply(tokens, "agent");
    if (calls.length > 0)
      throw new Failure("unparsable", "The model made a call, in reply to a request that offers no tools.");
    relay?.hear(withoutReasoning(text));
    const key = digest(ask.body);
    for (const each of relays) each.note(key, fetched.failure);
    return deliverAsItIs(ask, fetched);
  }

  /** What cannot be tied to one episode counts against the first that is under way. */
  async #pass(incoming: Incoming, relays: readonly Relay[]): Promise<Outgoing> {
    if (this.upstream) return this.upstream.pass(incoming, relays[0]?.session.meter ?? noMeter());
    const problem = `The worst-case model cannot answer ${incoming.method} ${incoming.route}.`;
    if (!/\/(?:embeddings|moderations)$/.test(incoming.route)) return refusal(problem, 404);
    throw new Failure("error", `${problem} Give the agent another address for that, or use a real upstream.`);
  }
}
