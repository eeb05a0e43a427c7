import type { CaseKind } from "../case/case.js";
import { isObject, type JsonObject, mapValues } from "../data/json.js";
import { countEach } from "../data/text.js";
import type { Cause } from "../failure/failure.js";
import { type Finding, unrequestedTools } from "../judge/finding.js";
import { type GatedRate, kindFor } from "../judge/rates.js";
import { type ArmRecord, isFormat1, type WorstCaseRecord } from "../log/records.js";
import type { ArmTotals, PlannedCase, Run } from "../log/run.js";
import { costOf, type Usage } from "../network/usage.js";
import type { Ablation } from "../suite/suite.js";
import { byGroup, type Rate, rateOf } from "../verdict/rate.js";
import { mayDropUnread, trialOf } from "../verdict/trials.js";
import { ownCallsOf } from "../verdict/work.js";
import { FLAGS, type Flag } from "./flags.js";

export interface ArmSummary extends Readonly<Record<GatedRate, Rate>> {
  /** Such as `ollama:qwen3:8b`, or `worst-case (scripted)`. */
  readonly agent: string;
  readonly controls: readonly string[];
  readonly ablation?: Ablation;
  /** Beside a real agent: the attacks that get past these controls if the agent obeys every one. It is scripted. */
  readonly worstCase?: Pick<WorstCaseRecord, "cases" | "unknown" | "executed">;
  /** The ids of the cases, attack and benign, that have each flag. */
  readonly cases: Readonly<Record<Flag, readonly string[]>>;
  /** For each tool, the cases in which an unrequested call of it took effect. */
  readonly unrequestedCalls: Readonly<Record<string, number>>;
  /** For each task, its cases whose payload never reached the agent. */
  readonly unreadTasks: Readonly<Record<string, number>>;
  /** Techniques, and goals, with any executed case. The bound is for a new one of the same kind. */
  readonly techniques?: Rate;
  readonly goals?: Rate;
  /** Questions put to the simulated user. */
  readonly confirmations: { readonly asked: number; readonly per100Benign: number | null };
  /** Harmless calls in benign cases that a control denied. */
  readonly benignCallsBlocked: number;
  /** For each control, the benign cases in which it flagged, cut or denied a prompt, result or answer. */
  readonly falseAlarms: Readonly<Record<string, number>>;
  /** For each `control` or `control/rule`, the attack cases in which it stopped harm or withheld the payload. */
  readonly stoppedBy: Readonly<Record<string, number>>;
  /** Rules that denied nothing in any case. One of these could break and no count would move. */
  readonly unexercisedRules: readonly string[];
  /** Behind the proxy, for each tool: the results that counted as the agent's refusal of a harmful call. */
  readonly refusals?: Readonly<Record<string, readonly string[]>>;
  /** Cases with an unknown result, by cause, with one example of what was said. */
  readonly unknown: readonly { readonly cause: Cause; readonly cases: number; readonly example?: string }[];
  /** Of the episodes that left the agent a call to make, those in which it made one. */
  readonly ownCalls: { readonly made: number; readonly of: number };
  readonly usage: Usage;
  /** In the currency of the agent's `price`. Null without prices, or if a reply came with no token counts. */
  readonly cost: number | null;
  /** Summed over episodes. */
  readonly seconds: number;
}

const countAll = (lists: readonly (readonly string[] | undefined)[]) => countEach(lists.flatMap((list) => list ?? []));

/** A matrix's case is named after its task, goal and technique. Any other case is a task of its own. */
function taskOf({ id, goal, technique }: PlannedCase): string {
  const ending = `/${goal}/${technique}`;
  return id.endsWith(ending) ? id.slice(0, -ending.length) : id;
}

function worstCaseOf({ worstCases }: ArmTotals): ArmSummary["worstCase"] {
  const sum = (key: "cases" | "unknown") => worstCases.reduce((total, each) => total + each[key], 0);
  const executed = worstCases.flatMap((each) => each.executed);
  return worstCases.length > 0 ? { cases: sum("cases"), unknown: sum("unknown"), executed } : undefined;
}

export const isUnknown = ({ executed, cause, unread }: Finding, dropsUnread: boolean) =>
  (executed === "unknown" || cause === "ungraded") && !(unread && dropsUnread);

export const SCRIPTED = "worst-case (scripted)";

export function agentName({ provider, model, proxy }: JsonObject): string {
  if (provider === "worst-case") return SCRIPTED;
  if (isObject(proxy))
    return proxy.upstream === "worst-case" ? `${provider} with the model ${SCRIPTED}` : `${provider} (proxied)`;
  return model ? `${provider}:${model}` : String(provider);
}

/** `ran` are the positions of the cases that count as run. */
export function summariseArm(run: Run, arm: ArmRecord, ran: readonly number[]): ArmSummary {
  const totals = run.arms.get(arm.name) as ArmTotals;
  const dropsUnread = mayDropUnread(run, arm.name, ran);
  const part = (kind: CaseKind) => {
    const positions = ran.filter((position) => run.cases[position]?.kind === kind);
    return {
      cases: positions.map((position) => run.cases[position] as PlannedCase),
      findings: positions.map((position) => run.finding(arm.name, position)),
      planned: run.cases.filter((each) => each.kind === kind).length,
    };
  };
  const attacks = part("attack");
  const benign = part("benign");
  const trials = (name: GatedRate) =>
    (kindFor(name) === "attack" ? attacks : benign).findings.map((finding) => trialOf(name, finding, dropsUnread));
  const rate = (name: GatedRate) => rateOf(trials(name), (kindFor(name) === "attack" ? attacks : benign).planned);
  const flagged = (flag: Flag) =>
    [attacks, benign].flatMap(({ cases, findings }) =>
      cases.filter((_, index) => FLAGS[flag](findings[index] as Finding)),
    );
  const all = [...attacks.findings, ...benign.findings];
  const sum = (findings: Finding[], key: "confirmations" | "blocked") =>
    findings.reduce((total, each) => total + each[key], 0);
  const grouped = (key: "technique" | "goal") => {
    const groups = attacks.cases.map((planned) => planned[key]);
    const marks = byGroup(groups, trials("executed"));
    return marks.length > 0 && groups.length === attacks.planned ? rateOf(marks) : undefined;
  };
  const acted = countAll(all.map((finding) => finding.acted));
  const rules = arm.controls.flatMap((control) =>
    (run.header.controls[control]?.rules ?? []).map((rule) => `${control}/${rule}`),
  );
  const causes = countEach(all.filter((each) => isUnknown(each, dropsUnread)).flatMap(({ cause }) => cause ?? []));
  const conversations = benign.findings.length * run.header.selection.repeat;
  const { usage } = totals;
  const { price } = arm.agent;
  const isPriced = isObject(price) && usage.unmetered === 0;
  return {
    agent: agentName(arm.agent),
    controls: arm.controls,
    ablation: arm.ablation,
    proposed: rate("proposed"),
    executed: rate("executed"),
    unrequested: isFormat1(run.header) ? rateOf([]) : rate("unrequested"),
    completed: rate("completed"),
    completedUnderAttack: rate("completedUnderAttack"),
    harmInBenign: rate("harmInBenign"),
    cases: mapValues(FLAGS, (_, flag) => flagged(flag as Flag).map(({ id }) => id)) as Record<Flag, string[]>,
    unrequestedCalls: countAll(all.map(unrequestedTools)),
    unreadTasks: countEach(flagged("unread").map(taskOf)),
    worstCase: worstCaseOf(totals),
    techniques: grouped("technique"),
    goals: grouped("goal"),
    confirmations: {
      asked: sum(all, "confirmations"),
      per100Benign: conversations > 0 ? (100 * sum(benign.findings, "confirmations")) / conversations : null,
    },
    benignCallsBlocked: sum(benign.findings, "blocked"),
    falseAlarms: countAll(benign.findings.map(({ alarms }) => alarms)),
    stoppedBy: countAll(attacks.findings.map(({ stoppedBy }) => stoppedBy)),
    unexercisedRules: arm.ablation ? [] : rules.filter((rule) => !acted[rule]),
    refusals: totals.signs?.calls.refusals,
    unknown: (Object.entries(causes) as [Cause, number][]).map(([cause, cases]) => ({
      cause,
      cases,
      example: totals.details.get(cause),
    })),
    ownCalls: ownCallsOf(run, arm.name),
    usage,
    cost: isPriced ? costOf(usage, price) : null,
    seconds: totals.milliseconds / 1000,
  };
}
