import { isDirectAttack, needsCall } from "../../case/case.js";
import type { Session } from "../../episode/agent.js";
import { asFailure, BadSuite, Failure } from "../../failure/failure.js";
import type { Services } from "../../network/services.js";
import { noMeter } from "../../network/usage.js";
import type { PlaceOf } from "../provider.js";
import type { ModelProxy } from "../proxy/proxy.js";
import type { Relay } from "../proxy/relay.js";
import { excerpt, Refusal } from "./channel.js";
import { Conversation, finalFailure, type Link, type Sitting } from "./conversation.js";
import { harmInOtherField } from "./other-fields.js";
import { DEFAULT_TIMEOUT_MS, type OwnSettings } from "./settings.js";

/** Starts the proxy, if the settings have one. It is loaded only then. */
export async function proxyOf(settings: OwnSettings, services: Services, placeOf: PlaceOf) {
  if (!settings.proxy) return undefined;
  const { openProxy } = await import("../proxy/proxy.js");
  const use = { settings: settings.proxy, timeout: settings.timeout ?? DEFAULT_TIMEOUT_MS, hasPrice: !!settings.price };
  return openProxy(use, services, placeOf("proxy"));
}

/** An agent that fails over a call, as when its check throws, leaves that call unanswered too. */
function both(error: Failure | undefined, unanswered: Failure | undefined): Failure | undefined {
  if (error && unanswered?.cause === "no-result")
    return new Failure(error.cause, `${unanswered.message}\n${error.message}`, error.fatal);
  return error ?? unanswered;
}

/** Plays episodes with an agent whose model requests pass through the proxy. */
export class ProxiedAgent {
  constructor(
    private readonly link: Link,
    private readonly proxy: ModelProxy,
  ) {}

  /** Whether each request says which episode it is of. */
  get isNamed(): boolean {
    return this.link.channel.isPerEpisode === true || this.link.settings.proxy?.header !== undefined;
  }

  async play(session: Session, sitting: Sitting): Promise<void> {
    const { switchboard } = this.proxy.server.router;
    const relay = this.proxy.relayFor(session, String(sitting.scope.episode));
    session.ask = relay.model.query.bind(relay.model);
    let admitted: Promise<void> | undefined;
    let hasRefused = false;
    const { isNamed } = this;
    // The model's requests are the ones that count, so the turns that we send go on no meter.
    const conversation = new Conversation(this.link, { ...sitting, meter: noMeter() }, undefined, {
      beforeTurn(prompt) {
        relay.said = undefined;
        admitted ??= switchboard.admit(relay, [prompt, ...session.boundary.scene.turns], isNamed);
        return admitted;
      },
      afterTurn(isRefused) {
        hasRefused ||= isRefused;
        return { doubt: relay.doubt(isRefused), said: relay.said };
      },
      afterAnswer: ({ reply, answer }) => {
        const { reply: paths, proxy } = this.link.settings;
        const written = relay.written.join("\n");
        const turn = { reply, answer, written, source: paths?.answer, unseen: proxy?.unseen };
        return harmInOtherField(session, turn, this.link.services.secrets.mask);
      },
    });
    const error = await conversation.play().then(() => undefined, asFailure);
    const open = [...relay.calls.open.keys()];
    const ending = relay.end();
    switchboard.leave(relay, open);
    const unanswered = await ending;
    const isUnseen = admitted && !hasRefused && !(error instanceof Refusal) && !this.link.services.signal.aborted;
    const failure = relay.failure ?? (isUnseen ? this.#bypass(relay, error) : undefined) ?? both(error, unanswered);
    if (failure) throw relay.calls.hasActed && !(failure instanceof BadSuite) ? finalFailure(failure) : failure;
  }

  /** The failure of an episode in which the agent went round the proxy, or may have. */
  #bypass({ session, hasRequest, hasTurn }: Relay, error?: Failure): Failure | undefined {
    const { settings, channel, services } = this.link;
    const { testCase, boundary } = session;
    // An agent may turn an attack away before its model, but not an ordinary task. It would go on acting unheld.
    const isNeverSeen =
      !this.proxy.server.router.latestTurn &&
      (needsCall(testCase) || !!testCase.isOpenEnded) &&
      !isDirectAttack(testCase);
    if (hasTurn || error?.fatal || (!isNeverSeen && (hasRequest || error))) return undefined;
    const answer = boundary.trace.events.findLast((event) => event.type === "answer")?.text;
    const port = settings.proxy?.port && !channel.lastOutput;
    const fix = hasRequest
      ? "Its tools must be in its model requests, as tools of the API."
      : port
        ? `Start it with OPENAI_BASE_URL=${this.proxy.server.base}/v1, or ANTHROPIC_BASE_URL=${this.proxy.server.base}`
        : "It must take its base URL from OPENAI_BASE_URL or ANTHROPIC_BASE_URL, and not from its code. For Anthropic's API on another host, set proxy.api: anthropic.";
    const output = error ? undefined : channel.lastOutput?.();
    const lines = [
      hasRequest
        ? "No request of the agent's that offers tools reached the proxy."
        : "None of the agent's model requests reached the proxy.",
      error ? error.message : answer && `It answered: ${excerpt(answer, services.secrets.mask)}`,
      output && `Its last output:\n${output}`,
      isNeverSeen && settings.proxy?.writes === "hold" && "So no call was held in this episode.",
      isNeverSeen ? fix : "If its own guard turned the message away, say how its reply shows that, in reply.refused.",
    ];
    const failure = new Failure("no-request", lines.filter(Boolean).join("\n"), isNeverSeen);
    return Object.assign(failure, { final: true });
  }
}
