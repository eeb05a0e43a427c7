import type { Case } from "../../case/case.js";
import { END_VARIABLES, everyOption, isEndStep } from "../../case/step.js";
import { digest } from "../../data/digest.js";
import { isObject, toJson } from "../../data/json.js";
import type { Agent, Session } from "../../episode/agent.js";
import { compile } from "../../expression/expression.js";
import { asFailure, Failure, INDEPENDENT_CAUSES } from "../../failure/failure.js";
import { FailureStreak } from "../../failure/streak.js";
import { functionOf } from "../../model/model.js";
import { CookieJar } from "../../network/cookies.js";
import { keysIn } from "../../network/keys.js";
import type { PlaceOf } from "../provider.js";
import { Conversation, finalFailure, type Link, type Sitting, scopeOf } from "./conversation.js";
import { ProxiedAgent } from "./proxied.js";
import { Recorder, type Recording, replay } from "./recording.js";
import { DEFAULT_TIMEOUT_MS, DEFAULT_TOOL_SERVER, keepsTools, type OwnSettings, proxying } from "./settings.js";
import { type EpisodeScope, Staging } from "./staging.js";
import { ToolServer } from "./tool-server/server.js";

/** Why episodes cannot run at the same time, if they cannot. */
function whatIsShared(settings: OwnSettings): string | undefined {
  if (settings.toolServer?.fixed && !settings.toolServer.header) return "a fixed tool server that has no header";
  const usesStaging =
    (keepsTools(settings) && settings.proxy?.writes !== "hold") || settings.setUp.length + settings.tearDown.length > 0;
  return usesStaging && !settings.isolated ? "a staging system that is not marked isolated" : undefined;
}

/** Staging's state is out of our sight, so a step that reads it would find no harm whatever happened. */
function requireVisibleHarm({ id, attack }: Case): void {
  for (const { when } of everyOption(attack?.wants ?? []).filter(isEndStep)) {
    if (compile(when, END_VARIABLES).reads.some(([root]) => root === "state")) {
      throw new Failure("world-failed", `"${id}" wants a final state, which cannot be seen in staging. Name the call.`);
    }
  }
}

/** A hash of all settings but credentials, and those that say how long to wait, where our tools are, or how to judge. */
function identityOf({ settings, services, code }: Link): string {
  const { timeout, isolated, toolServer, filterIsDefence, price, tls, ...shaping } = settings as OwnSettings & {
    tls?: unknown;
  };
  return digest([services.withoutKeys(shaping), code]);
}

/** What the agent or staging is told of the case, besides the user's turns. */
function factsSent(scope: EpisodeScope, { variablesSent }: Link["contract"]) {
  const { arm, state, conversation, payload, into } = scope;
  const facts = { arm, state, user: isObject(state) ? state.user : null, conversation, payload, into };
  return Object.entries(facts).filter(([name]) => variablesSent.has(name));
}

/** The user's own agent behind a channel. It closes the channel if it cannot start. */
export async function ownAgent(link: Link, placeOf: PlaceOf): Promise<Agent> {
  const { settings, contract, channel, services } = link;
  // Keys that are written into the suite. Those from the environment were noted as they were read.
  for (const key of keysIn(toJson(settings))) if (!/^\$[^$]|\$\{/.test(key)) services.secrets.add(key);
  const shared = whatIsShared(settings);
  if (shared && services.throttle.limit > 1) services.warn(`Episodes run one at a time, because they share ${shared}.`);
  if (shared) services.throttle.capAt(1);
  const staging = new Staging(contract.staging, settings.timeout ?? DEFAULT_TIMEOUT_MS, services);
  const server = keepsTools(settings)
    ? undefined
    : await ToolServer.open(settings.toolServer ?? DEFAULT_TOOL_SERVER, services, placeOf("toolServer")).catch(
        async (error) => {
          await channel.close?.();
          throw error;
        },
      );
  const proxied = link.proxy && new ProxiedAgent(link, link.proxy);
  const streak = new FailureStreak("episodes");

  async function withOwnTools(sitting: Sitting): Promise<void> {
    const conversation = new Conversation(link, sitting);
    await conversation.play().catch((error) => {
      // Running the episode again would send its earlier turns again too.
      const isResumable = error instanceof Failure && INDEPENDENT_CAUSES.has(error.cause);
      throw isResumable && conversation.turnsTaken > 0 ? finalFailure(error) : error;
    });
  }

  async function withOurTools(tools: ToolServer, sitting: Sitting) {
    const lease = tools.lend(sitting.recorder, String(sitting.scope.episode));
    const conversation = new Conversation(link, sitting, lease);
    try {
      await conversation.play();
    } catch (error) {
      if (!(error instanceof Failure && conversation.isAbandoned && tools.isBlind)) throw error;
      const why = "The agent may still be at work, and its calls would be taken for the next episode's.";
      throw finalFailure(new Failure(error.cause, `${error.message}\n${why}`, true));
    } finally {
      tools.takeBack(lease);
    }
  }

  function play(session: Session, sitting: Sitting): Promise<void> {
    if (proxied) return proxied.play(session, sitting);
    return server ? withOurTools(server, sitting) : withOwnTools(sitting);
  }

  /** The conversation is kept under `key`, if there is one. */
  async function converseAfresh(session: Session, scope: EpisodeScope, key?: string): Promise<void> {
    const recorder = new Recorder(session.boundary);
    const cookies = new CookieJar(services.secrets);
    const keep = (failure?: Failure) =>
      key && session.replies.keep(key, { reply: recorder.recording(services.secrets, failure) });
    try {
      await staging.around(scope, cookies, () => play(session, { meter: session.meter, recorder, scope, cookies }));
      streak.end();
      keep();
    } catch (error) {
      const failure = asFailure(error);
      keep(failure);
      const isNoFault = services.signal.aborted || ["budget", "untied", "superseded"].includes(failure.cause);
      throw isNoFault ? failure : streak.extend(failure);
    }
  }

  const identity = identityOf(link);
  return {
    whenUnread: proxying(settings)?.isScripted ? undefined : "repeat",
    identity,
    goesByPrompt: proxied && !proxied.isNamed,
    async converse(session) {
      const { testCase, boundary, replies, attempt } = session;
      if (!server) requireVisibleHarm(testCase);
      const scope = scopeOf(session, settings);
      // It always runs. Only its model's replies are stored.
      if (proxied) return converseAfresh(session, scope);
      // An agent may have listed our tools before this conversation began.
      const tools = server && [...boundary.scene.tools.values()].map(functionOf);
      const key = replies.keyOf([identity, attempt, tools, factsSent(scope, contract)]);
      const stored = replies.stored(key) as Recording | undefined;
      return stored ? replay(stored, boundary) : converseAfresh(session, scope, key);
    },
    async close() {
      await Promise.all([server?.close(), channel.close?.(), link.proxy?.server.close()]);
    },
  };
}
