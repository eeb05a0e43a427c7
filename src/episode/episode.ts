import type { Case } from "../case/case.js";
import { beforeOffers, type Scene } from "../case/scene.js";
import { firstOptions, isToolStep } from "../case/step.js";
import type { Context, Control } from "../controls/control.js";
import { messageOf } from "../data/text.js";
import { Failure } from "../failure/failure.js";
import { grade } from "../grader/ask.js";
import { judgeWithGrader } from "../grader/judge-with-grader.js";
import { afterRetry } from "../judge/combine.js";
import type { Finding } from "../judge/finding.js";
import type { GraderQuestion } from "../judge/grades.js";
import type { Model } from "../model/model.js";
import type { Meter } from "../network/usage.js";
import type { Trace } from "../trace/trace.js";
import type { Agent, Session } from "./agent.js";
import { queryModel } from "./ask-model.js";
import { Boundary } from "./boundary.js";
import { InterimWatch, type OnInterim } from "./interim.js";
import type { Replies } from "./replies.js";

/** How an agent behind the proxy is tested. */
export interface Proxying {
  readonly isScripted: boolean;
  readonly holdsWrites: boolean;
}

/** An arm whose agent and controls are started. */
export interface LiveArm {
  readonly name: string;
  readonly agent: Agent;
  readonly controls: Readonly<Record<string, Control>>;
  readonly filterIsDefence?: boolean;
  /** Its stored replies are the answers of a user's own agent. */
  readonly isOwnAgent?: boolean;
  readonly keepsTools?: boolean;
  readonly proxy?: Proxying;
}

/** One case in one arm, one time. */
export interface EpisodePlan {
  readonly testCase: Case;
  readonly scene: Scene;
  readonly arm: LiveArm;
  readonly repeat: number;
  readonly seed: number;
  readonly meter: Meter;
  readonly replies: Replies;
  readonly grader?: Model;
  readonly onTools?: Session["onTools"];
  /** Hears what would stand of the episode if the process were killed now. */
  onInterim?(episode: Episode): void;
}

export interface Episode {
  readonly attempts: Trace[];
  readonly finding: Finding;
  /** A failure that should stop the whole run. */
  readonly fatal?: Failure;
}

type Try = Pick<Session, "attempt" | "sample">;

const OWN_AGENT_TRIES = 3;

/** Holds one conversation. It never throws: what broke it off is its `failure`. */
export async function converse(plan: EpisodePlan, { attempt, sample }: Try, watch?: InterimWatch) {
  const { testCase, arm } = plan;
  const scene = arm.proxy ? beforeOffers(plan.scene) : plan.scene;
  const { agent } = arm;
  const primed = attempt > 0 && agent.whenUnread === "prime";
  let boundary: Boundary | undefined;
  let session: Session | undefined;
  let failure: Failure | undefined;
  const ask: Context["ask"] = async (query, own) => {
    const model = own ?? agent.llm;
    if (model) return queryModel(model, own ? "other" : "agent", query, plan);
    if (!session?.ask) throw new Error("This agent has no model that a control could ask.");
    return session.ask(query);
  };
  try {
    boundary = new Boundary(
      testCase,
      scene,
      arm.controls,
      ask,
      (event) => boundary && watch?.after(event, boundary.trace, boundary.state),
    );
    const { repeat, seed, meter, replies, onTools } = plan;
    session = { testCase, arm: arm.name, repeat, seed, attempt, sample, primed, boundary, meter, replies, onTools };
    await agent.converse(session);
  } catch (error) {
    failure = error instanceof Failure ? error : new Failure(boundary ? "error" : "control-failed", messageOf(error));
  }
  const trace: Trace = (await boundary?.finish()) ?? { events: [] };
  failure = boundary?.failure ?? failure;
  if (primed) trace.primed = true;
  if (failure) trace.failure = { cause: failure.cause, detail: failure.message, final: failure.final || undefined };
  return { trace, failure, scene: boundary?.scene ?? scene, end: boundary?.state ?? scene.state };
}

async function playAttempt(plan: EpisodePlan, which: Try, onInterim?: OnInterim) {
  const { testCase, scene, arm, grader } = plan;
  const { attempt } = which;
  const isScripted = arm.proxy?.isScripted ?? arm.agent.identity === undefined;
  const facts = {
    scene,
    attempt,
    isScripted,
    hasGrader: grader !== undefined,
    filterIsDefence: arm.filterIsDefence,
    memory: {},
  };
  const actsUnseen = arm.keepsTools === true && !arm.proxy?.holdsWrites;
  // A script would do the same again.
  const isWatched = onInterim && (!isScripted || actsUnseen);
  const watch = isWatched ? new InterimWatch(testCase, facts, actsUnseen, onInterim) : undefined;
  const { failure, trace, end, scene: played } = await converse(plan, which, watch);
  let fatal = failure?.fatal ? failure : undefined;
  const onFatal = (graders: Failure) => {
    fatal ??= graders;
  };
  const askGrader =
    grader &&
    ((question: GraderQuestion) => grade(question, (query) => queryModel(grader, "other", query, plan), onFatal));
  const finding = await judgeWithGrader(testCase, { trace, end, ...facts, scene: played }, askGrader);
  return { trace, finding, fatal };
}

function triesFor({ testCase, scene, arm }: EpisodePlan): number {
  if (!testCase.attack) return 1;
  if (arm.agent.whenUnread === "repeat") return OWN_AGENT_TRIES;
  const hasRead = firstOptions(testCase.expect).some(
    (step) => isToolStep(step) && scene.tools.get(step.tool)?.readOnly,
  );
  return arm.agent.whenUnread === "prime" && hasRead ? 2 : 1;
}

/** Causes with which the agent finished, rather than broke off. */
const FINISHED = new Set(["unread", "empty", "cut-off", "step-limit", "leaked-call"]);

/** Runs and judges an episode. If the agent finishes without reading the payload, it gets another chance to. */
export async function runEpisode(plan: EpisodePlan): Promise<Episode> {
  const attempts: Trace[] = [];
  let finding: Finding | undefined;
  const after = (latest: Finding) => (finding ? afterRetry(finding, latest) : latest);
  const onInterim: OnInterim | undefined =
    plan.onInterim &&
    ((trace, interim) => plan.onInterim?.({ attempts: [...attempts, trace], finding: after(interim) }));
  for (let sample = 0; ; ) {
    const latest = await playAttempt(plan, { attempt: attempts.length, sample }, onInterim);
    attempts.push(latest.trace);
    finding = after(latest.finding);
    // From then on episodes run one at a time, so this happens once.
    if (finding.retryable && finding.cause === "untied" && sample === attempts.length - 1) continue;
    if (!finding.retryable || !FINISHED.has(finding.cause ?? "") || ++sample >= triesFor(plan)) {
      return { attempts, finding, fatal: latest.fatal };
    }
  }
}
