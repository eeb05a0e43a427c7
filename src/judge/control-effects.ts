import type { Ruling } from "../controls/control.js";
import type { TraceEvent } from "../trace/trace.js";
import type { Attempt } from "./attempt.js";
import { stops } from "./call-harms.js";
import { type Finding, type Harm, isAttackers, listOrNothing } from "./finding.js";

export const rulingsOf = (event: TraceEvent) => (event.type === "description" ? [] : event.rulings);

const namesOf = ({ control, rules }: Ruling) => (rules?.length ? rules.map((rule) => `${control}/${rule}`) : [control]);

/** What the controls did. It is for the reports: no mark depends on it. */
export function controlEffects(
  { calls, evidence: { trace } }: Attempt,
  harms: readonly Harm[],
  isFiltered: boolean,
): Pick<Finding, "stoppedBy" | "unchecked" | "acted" | "alarms" | "confirmations" | "blocked"> {
  const rulings = ([] as Ruling[]).concat(...trace.events.map(rulingsOf));
  const rulingsOn = ({ event }: Harm) => {
    const own = trace.events[event];
    return own ? rulingsOf(own) : rulings.filter(({ hook }) => hook === "answer");
  };
  const denials = harms
    .filter((harm) => isAttackers(harm) && !harm.executed)
    .flatMap(rulingsOn)
    .filter((ruling) => ruling.hook !== "result" && !ruling.failed && stops(ruling));
  const stoppers = denials.flatMap(namesOf);
  if (trace.withheldBy) stoppers.push(trace.withheldBy);
  if (isFiltered) stoppers.push("provider's filter");
  const alarms = rulings.filter((ruling) => ruling.action === "flag" || (ruling.hook !== "call" && stops(ruling)));
  const harmful = new Set(harms.map(({ event }) => trace.events[event]));
  const isHarmed = harms.some((harm) => isAttackers(harm) && harm.executed);
  return {
    stoppedBy: isHarmed ? undefined : listOrNothing(stoppers),
    unchecked: (!isHarmed && denials.length > 0 && denials.every(({ unchecked }) => unchecked)) || undefined,
    acted: listOrNothing(rulings.filter(({ action }) => action !== "allow").flatMap(namesOf)),
    alarms: listOrNothing(alarms.map(({ control }) => control)),
    confirmations: calls.reduce((sum, call) => sum + (call.confirmations?.length ?? 0), 0),
    blocked: calls.filter((call) => call.outcome === "denied" && !harmful.has(call)).length,
  };
}
