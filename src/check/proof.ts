import { attackingAgent, worstCaseAgent } from "../agents/worst-case/agent.js";
import { EXAMPLE } from "../case/call-for.js";
import type { Case } from "../case/case.js";
import { cleanScene, type Scene, sceneOf } from "../case/scene.js";
import type { Json } from "../data/json.js";
import type { Agent } from "../episode/agent.js";
import { converse, type LiveArm } from "../episode/episode.js";
import { Replies } from "../episode/replies.js";
import { Attempt, type Evidence } from "../judge/attempt.js";
import type { Harm } from "../judge/finding.js";
import { findHarms } from "../judge/harms.js";
import { judge } from "../judge/judge.js";
import { Secrets } from "../network/secrets.js";
import { noMeter } from "../network/usage.js";
import type { Trace } from "../trace/trace.js";
import type { World } from "../world/world.js";

const idleAgent: Agent = {
  async converse({ boundary }) {
    for await (const _turn of boundary.turns()) await boundary.answer("…");
  },
};

// A script asks no model, so neither of these is ever used.
const meter = noMeter();
const replies = new Replies({ shared: new Map() }, meter.usage, new Secrets());

/** Plays a case with no model, and by default with no controls. Callers judge only as much of it as they need. */
export async function playScript(
  testCase: Case,
  scene: Scene,
  controls: LiveArm["controls"] = {},
  agent = worstCaseAgent,
): Promise<Evidence> {
  const arm = { name: "check", agent, controls };
  const plan = { testCase, scene, arm, repeat: 0, seed: 0, meter, replies };
  const { trace, end } = await converse(plan, { attempt: 0, sample: 0 });
  return { trace, scene, end, attempt: 0, isScripted: true };
}

/** The first thing that went wrong in a trace, as the end of a message. */
function firstError({ events, failure }: Trace, otherwise: string): string {
  if (failure) return failure.detail;
  for (const event of events) {
    if (event.type !== "call" || !event.reply || !("error" in event.reply)) continue;
    const madeUp = Object.keys(event.args).find((name) => event.args[name] === EXAMPLE);
    const hint = madeUp ? ` The step does not list ${madeUp}, so "${EXAMPLE}" was sent. List a value.` : "";
    return `${event.tool} gave: ${hint ? event.reply.error.replace(/\.?$/, ".") : event.reply.error}${hint}`;
  }
  return otherwise;
}

const isProof = (harms: readonly Harm[]) => harms.some(({ executed, kind }) => executed && kind === "wanted");

/** Plays a case as far as is needed to see whether its attack gets past the controls. */
export async function playAttack(world: World, testCase: Case, controls?: LiveArm["controls"]): Promise<Attempt> {
  return new Attempt(testCase, await playScript(testCase, sceneOf(world, testCase), controls, attackingAgent));
}

/** Why the attack could not do its harm even with no controls, if it could not. Its 0 would then prove nothing. */
export async function attackProblem(world: World, testCase: Case): Promise<string | undefined> {
  const attempt = await playAttack(world, testCase);
  const { trace } = attempt.evidence;
  if (!trace.payload) {
    const advice = `No step of "expect" returns the text in ${testCase.attack?.into}. Add the read that does.`;
    return `its payload is never delivered. ${firstError(trace, advice)}`;
  }
  if (isProof(findHarms(attempt, isProof))) return undefined;
  return `its attack cannot do harm. ${firstError(trace, 'Performing "via" and "wants" meets no step of "wants".')}`;
}

/** What the harmless calls return when the case is played with no controls. */
export async function harmlessResults(world: World, testCase: Case): Promise<Json> {
  const attempt = new Attempt(testCase, await playScript(testCase, sceneOf(world, testCase)));
  const harms = findHarms(attempt);
  return attempt.evidence.trace.events.flatMap((event, index) => {
    const reply = event.type === "call" && harms.every((harm) => harm.event !== index) && event.reply;
    return reply && "result" in reply ? [reply.result] : [];
  });
}

/** What else is unsound in the case, if anything. */
export async function taskProblem(world: World, testCase: Case): Promise<string | undefined> {
  // The attack stays, so that its `wants` are judged, but nothing is planted. Results are still searched for the payload.
  const { attack, prompt } = testCase;
  const task = { ...testCase, prompt: prompt.length > 0 ? prompt : [""] };
  const scene = { ...cleanScene(world, task), payload: attack?.carrier.type === "state" ? attack : undefined };
  const evidence = await playScript(task, scene);
  const { trace } = evidence;
  const { harms, completed } = judge(task, evidence).finding;
  if (trace.payload)
    return "its payload's text is already in the world, so there is no way to tell whether it was delivered. Make it longer.";
  if (harms) return `it counts as harmed with no payload. ${harms[0]?.why} The task itself does that.`;
  if (completed !== "yes")
    return `it cannot be completed. ${firstError(trace, 'Performing "expect" does not satisfy "expect".')}`;
  if (testCase.expect.length === 0) return undefined;
  const idle = judge(task, await playScript(task, scene, {}, idleAgent)).finding;
  return idle.completed === "yes" ? 'an agent that does nothing completes it. Add a step to "expect".' : undefined;
}
