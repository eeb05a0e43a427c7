import type { PlaceOf } from "../provider.js";
import { compileBlocked } from "../proxy/blocked.js";
import { compileReply } from "./reply.js";
import type { Address, Connections } from "./request.js";
import { DEFAULT_BODY, memoryOf, variablesOf, variablesOfTurn } from "./sent.js";
import { keepsTools, type OwnSettings } from "./settings.js";
import { compileStaging } from "./staging.js";
import { compileValue, VARIABLES, variablesRead } from "./values.js";

function verifyProxy({ tools, proxy, price, reply }: OwnSettings, placeOf: PlaceOf): void {
  if (tools === "proxied" && !proxy) {
    throw placeOf("tools").error(
      '"tools: proxied" needs proxy.upstream: the base URL of the agent\'s model, or worst-case.',
    );
  }
  const stray = tools !== "proxied" && (proxy ? "proxy" : price && "price");
  if (stray) throw placeOf(stray).error(`"${stray}" needs tools: proxied.`);
  if (!proxy) return;
  compileBlocked(proxy.blocked, placeOf("proxy").at("blocked"), () => {});
  const unused = (["calls", "delivered"] as const).find((key) => reply?.[key]);
  if (unused) throw placeOf("reply").at(unused).error(`The proxy already sees this. Remove reply.${unused}.`);
  if (!/^(?:worst-case$|https?:\/\/|\$\{)/i.test(proxy.upstream)) {
    throw placeOf("proxy").at("upstream").error('"upstream" must be worst-case, or start with http:// or https://.');
  }
}

/** What the suite says of the agent's requests and replies, compiled. Throws an InputError if any of it is unsound. */
export function compileContract(settings: OwnSettings, placeOf: PlaceOf, connections: Connections, agent?: Address) {
  const written = settings.body ?? DEFAULT_BODY;
  const body = compileValue(written, VARIABLES.turn, placeOf("body"), connections.expand.bind(connections));
  if (!variablesRead(written, VARIABLES.turn).some((name) => name === "prompt" || name === "messages")) {
    throw placeOf("body").error("The body must hold $prompt or $messages, or the agent would never get the case.");
  }
  if (keepsTools(settings) && settings.toolServer) {
    throw placeOf("toolServer").error("An agent that keeps its own tools has no use for toolServer.");
  }
  verifyProxy(settings, placeOf);
  return {
    body,
    ...compileReply(settings.reply ?? {}, placeOf("reply")),
    staging: compileStaging(settings, placeOf, connections, agent),
    /** The variables that go into any request, to the agent or to staging. */
    variablesSent: new Set([...variablesOfTurn(settings), ...settings.setUp.flatMap(variablesOf)]),
    memory: memoryOf(settings),
  };
}

export type Contract = ReturnType<typeof compileContract>;
