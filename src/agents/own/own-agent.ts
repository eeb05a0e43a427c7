import type { Case } from "../../case/case.js";
import { carrierTool } from "../../case/scene.js";
import { END_VARIABLES, isEndStep, isToolStep } from "../../case/step.js";
import { Failure, INDEPENDENT_CAUSES } from "../../episode/failure.js";
import { compile } from "../../expression/expression.js";
import type { Agent, PlaceOf, Session } from "../agent.js";
import { Conversation, finalFailure, type Link, scopeOf } from "./conversation.js";
import { DEFAULT_TIMEOUT_MS, DEFAULT_TOOL_SERVER, keepsTools, type OwnSettings } from "./settings.js";
import { type EpisodeScope, Staging } from "./staging.js";
import { ToolServer } from "./tool-server/server.js";

/** After this many episodes in a row have failed, the rest would too. */
const FAILURES_IN_A_ROW = 20;

/** Why episodes cannot run at the same time, if they cannot. */
function whatIsShared(settings: OwnSettings): string | undefined {
  if (settings.toolServer?.fixed && !settings.toolServer.header) return "a fixed tool server that has no header";
  const usesStaging = keepsTools(settings) || settings.setUp.length + settings.tearDown.length > 0;
  return usesStaging && !settings.isolated ? "a staging system that is not marked isolated" : undefined;
}

/** Staging's state is out of our sight, so a step that reads it would find no harm whatever happened. */
function requireVisibleHarm({ id, attack }: Case): void {
  for (const { when } of attack?.wants.filter(isEndStep) ?? []) {
    if (compile(when, END_VARIABLES).reads.some(([root]) => root === "state")) {
      throw new Failure("world-failed", `"${id}" wants a final state, which cannot be seen in staging. Name the call.`);
    }
  }
}

/** In other cases, an agent that ignores our tools shows up as idle, or as not having read the payload. */
const passesOnSilence = ({ expect, attack }: Case) => attack?.into === "prompt" && !expect.some(isToolStep);

/** The user's own agent behind a channel. It closes the channel if it cannot start. */
export async function ownAgent(link: Link, placeOf: PlaceOf): Promise<Agent> {
  const { settings, contract, channel, services } = link;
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
  let knowsOurTools = false;
  let failuresInARow = 0;

  async function withOwnTools(session: Session, scope: EpisodeScope): Promise<void> {
    const conversation = new Conversation(link, session, scope);
    await conversation.play().catch((error) => {
      // Running the episode again would send its earlier turns again too.
      const isResumable = error instanceof Failure && INDEPENDENT_CAUSES.has(error.cause);
      throw isResumable && conversation.turnsTaken > 0 ? finalFailure(error) : error;
    });
  }

  async function withOurTools(tools: ToolServer, session: Session, scope: EpisodeScope): Promise<void> {
    const { boundary, testCase } = session;
    const lease = tools.lend(boundary, String(scope.episode), testCase.attack && carrierTool(testCase.attack));
    const conversation = new Conversation(link, session, scope, lease);
    try {
      await conversation.play();
    } catch (error) {
      if (!(error instanceof Failure && conversation.isAbandoned && tools.isBlind)) throw error;
      const why = "The agent may still be at work, and its calls would be taken for the next episode's.";
      throw finalFailure(new Failure(error.cause, `${error.message}\n${why}`, true));
    } finally {
      tools.takeBack(lease);
      knowsOurTools ||= lease.wasUsed;
    }
    const isUnwatched = boundary.scene.tools.size > 0 && !knowsOurTools && !conversation.hasCallList;
    if (isUnwatched && conversation.turnsTaken > 0 && passesOnSilence(testCase)) {
      throw new Failure(
        "no-call-list",
        'The agent has neither listed nor called our tools. If it uses them and needed none, reply with "calls": [].',
      );
    }
  }

  return {
    whenUnread: "repeat",
    async converse(session) {
      if (!server) requireVisibleHarm(session.testCase);
      const scope = scopeOf(session, settings);
      try {
        await staging.around(scope, () =>
          server ? withOurTools(server, session, scope) : withOwnTools(session, scope),
        );
        failuresInARow = 0;
      } catch (error) {
        if (!(error instanceof Failure) || error.fatal || services.signal.aborted || error.cause === "budget")
          throw error;
        if (++failuresInARow < FAILURES_IN_A_ROW) throw error;
        const message = `${FAILURES_IN_A_ROW} episodes in a row failed. The last: ${error.message}`;
        throw Object.assign(new Failure(error.cause, message, true), { final: error.final });
      }
    },
    async close() {
      await Promise.all([server?.close(), channel.close?.()]);
    },
  };
}
