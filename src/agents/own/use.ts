import type { PlaceOf, Use } from "../provider.js";
import { memoryOf, type Requests, variablesOfTurn } from "./sent.js";

export const NO_MEMORY =
  "the agent is sent nothing that links a later turn to the earlier ones. Send $messages or $session in the body or a header.";

/** Throws an InputError if the suite counts on something that the agent is never sent. */
export function verifyUse(settings: Requests, placeOf: PlaceOf, { agents, cases }: Use<Requests>): void {
  const unplanted =
    settings.tools === "own" &&
    settings.setUp.length === 0 &&
    cases.find(({ attack }) => attack?.carrier.type === "result");
  if (unplanted) {
    throw placeOf("tools").error(
      `"${unplanted.id}" has its payload in a result, where only the proxy can put it. Set tools: proxied.`,
    );
  }
  const isUnsent = (agent: Requests) => !variablesOfTurn(agent).includes("system");
  if (
    isUnsent(settings) &&
    agents.some((other) => isUnsent(other) && other.system !== settings.system) &&
    settings.system
  ) {
    throw placeOf("system").error('The arms differ in "system", which the agent never gets. Add $system to the body.');
  }
  // A server may yet set a cookie, which only a run can show.
  const talk = settings.url || memoryOf(settings).size > 0 ? undefined : cases.find(({ prompt }) => prompt.length > 1);
  if (talk) throw placeOf("body").error(`"${talk.id}" has several prompts, but ${NO_MEMORY}`);
}
