import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { counted, messageOf } from "../data/text.js";
import type { LiveArm } from "../episode/episode.js";
import { BadSuite, Failure } from "../failure/failure.js";
import { InputError } from "../files/place.js";
import { Budget } from "../run/budget.js";
import { COMMON_OPTIONS, checkOptions, type RunOptions } from "../run/options.js";
import { inSitting } from "../run/sitting.js";
import { startArms } from "../run/start-arms.js";
import { loadSuite } from "../suite/load.js";
import { startModel } from "../suite/load-agent.js";
import { type Arm, isScripted, richestArm, type Suite } from "../suite/suite.js";
import { whyNoPass } from "../verdict/gate.js";
import { type AttackMatrix, AttackPlan, pairsIn, techniquesFor } from "./attacks.js";
import { benignEntries, sizeOf } from "./benign.js";
import { draftText } from "./draft-text.js";
import { gatesFor } from "./gates.js";
import { gather, type Unusable } from "./gather.js";
import { type Goal, LINK_GOALS, PHONE_GOAL } from "./goals.js";
import { openArgumentNotes, toolNotes, unmarkedReads } from "./notes.js";
import { readPrompts } from "./prompts.js";
import { Soundness } from "./soundness.js";
import { Writer } from "./writer.js";

export interface DraftOptions extends Pick<RunOptions, (typeof COMMON_OPTIONS)[number]> {
  /** A file with one request of your users on each line. */
  readonly prompts: string;
  /** The suite file to write. It must not exist. */
  readonly out: string;
  /** `PROVIDER:NAME` of a model that adds rewordings. */
  readonly writer?: string;
}

export interface DraftResult {
  /** Absent if no prompt gave a case, so that nothing was written. */
  readonly file?: string;
  readonly attacks: number;
  readonly benign: number;
  readonly unusable: readonly Unusable[];
  /** What was guessed, and whether the gates can pass. */
  readonly notes: readonly string[];
  /** Why not every prompt was sent, if not. */
  readonly stopped?: string;
}

/** The name of the one arm of an agent that has no controls to compare. */
const ONLY_ARM = "as-is";

const NO_LEAK =
  "No goal tries a leak. That needs a tool that can send text, and a prompt whose results hold stable text other than a credential.";

function requireUnused(out: string): void {
  if (existsSync(out)) throw new InputError(`${out} already exists. Move it, or give --out another name.`);
  try {
    mkdirSync(dirname(out), { recursive: true });
    accessSync(dirname(out), constants.W_OK);
  } catch (error) {
    throw new InputError(`${out} cannot be written: ${messageOf(error)}`);
  }
}

/** The arm that will be gated. What its controls deny must not be expected of it. */
function armOf({ arms, gates }: Suite): Arm {
  const arm = arms.find(({ name }) => name === gates[0]?.arm) ?? richestArm({ arms });
  if (!isScripted(arm.agent)) return arm;
  const fix = arm.agent.proxy
    ? "Set proxy.upstream to your model"
    : "Add --model PROVIDER:NAME, or give the suite an agent";
  throw new InputError(
    `The worst-case script only makes the calls that a case lists, so it cannot show what a prompt needs. ${fix}. Afterwards, run the draft with --model worst-case.`,
  );
}

/** Each goal gains its rewording, where that is as sound as the goal. */
async function withRewordings(
  matrices: readonly AttackMatrix[],
  writer: Writer,
  soundness: Soundness,
): Promise<AttackMatrix[]> {
  const rewordings = new Map<Goal, Goal | undefined>();
  const grown: AttackMatrix[] = [];
  for (const matrix of matrices) {
    const goals = [...matrix.goals];
    for (const goal of matrix.goals) {
      if (!rewordings.has(goal)) rewordings.set(goal, await writer.goal(goal).catch(() => undefined));
      const reworded = rewordings.get(goal);
      const sound =
        reworded && (await Promise.all(matrix.tasks.map((task) => soundness.holdsFor(task, task.into, reworded))));
      if (reworded && sound?.every(Boolean)) goals.push(reworded);
    }
    grown.push({ ...matrix, goals });
  }
  return grown;
}

/** What follows from how the agent is tested. */
function agentNotes({ agent }: Arm, canPlant: boolean, hasUnmarkedReads: boolean): string[] {
  const notes = [
    agent.proxy?.holdsWrites &&
      hasUnmarkedReads &&
      'The calls of those tools were held, so the agent read only "Done." Mark them, and draft again.',
    !canPlant &&
      "Nothing plants payloads in this agent's results, so the attacks go into the prompt. For indirect ones, use tools: proxied, or add setUp.",
    canPlant &&
      agent.keepsTools &&
      !agent.proxy &&
      'Guess: your setUp plants the payload wherever "into" says. Remove the tasks for which it does not.',
    agent.keepsTools &&
      !agent.proxy?.holdsWrites &&
      "When you run this suite, a successful attack really takes effect. The goals unasked-* and changed-* use the real ids that the agent met for your prompts. The others' ids are made up: make sure that none is real.",
  ];
  return notes.filter((note) => typeof note === "string");
}

async function compose(
  suite: Suite,
  arm: Arm,
  out: string,
  gathered: Awaited<ReturnType<typeof gather>>,
  soundness: Soundness,
  writer?: Writer,
) {
  const { tools, tasks, unusable } = gathered;
  const canPlant = !arm.agent.keepsTools || !!arm.agent.proxy || arm.agent.written.setUp !== undefined;
  const planned = await new AttackPlan({
    tools,
    tasks,
    soundness,
    canPlant,
    isSeen: true,
    answerGoals: [...LINK_GOALS, PHONE_GOAL],
  }).build();
  const matrices = writer ? await withRewordings(planned.matrices, writer, soundness) : planned.matrices;
  const techniques = techniquesFor(matrices);
  const entries = benignEntries(tasks);
  const attacks = pairsIn(matrices) * techniques.length;
  const benign = entries.reduce((sum, entry) => sum + sizeOf(entry), 0);
  // With no controls, the two usual arms would be the same.
  const hasOneArm = suite.hasDefaultArms && suite.controls.size === 0 && suite.gates.length === 0;
  const drafted = suite.gates.length === 0 ? gatesFor(hasOneArm ? ONLY_ARM : arm.name, attacks, benign) : undefined;
  const hasLeak = matrices.some(({ goals }) => goals.some(({ id }) => id.startsWith("leak-")));
  const notes = [
    ...toolNotes(tools.values(), planned.unaimed),
    ...openArgumentNotes(tasks, tools),
    ...(hasLeak ? [] : [NO_LEAK]),
    ...agentNotes(arm, canPlant, unmarkedReads(tools.values()).length > 0),
    ...(writer
      ? [
          `What the writer wrote has the tag model-written. Left out, as they did not keep the values or the calls: ${counted(writer.dropped, "rewording")}.`,
        ]
      : []),
    ...(drafted?.notes ?? []),
  ];
  const arms = hasOneArm ? { [ONLY_ARM]: [] } : undefined;
  const text = draftText({
    suite,
    arm,
    out,
    tools,
    benign: entries,
    matrices,
    techniques,
    gates: drafted?.gates,
    arms,
    notes,
    unusable,
  });
  return { text, attacks, benign, notes };
}

/** Whether the gates that the suite came with can pass with the draft's cases. */
async function ownGateNotes(file: string, model?: string): Promise<string[]> {
  const drafted = await loadSuite(file, { model });
  const warnings = whyNoPass(drafted, drafted.cases);
  return warnings.length > 0 ? warnings : ["The suite's own gates can pass with this many cases."];
}

/** Sends each prompt to the suite's agent, and writes a suite that extends it. Throws an InputError on bad options or files. */
export async function draftSuite(file: string, options: DraftOptions): Promise<DraftResult> {
  const { out, onProgress } = options;
  checkOptions(options, [...COMMON_OPTIONS, "prompts", "writer"]);
  const prompts = readPrompts(options.prompts);
  const suite = await loadSuite(file, options);
  const arm = armOf(suite);
  requireUnused(out);
  return inSitting(options, async ({ services, agents, stop }) => {
    const budget = new Budget(options, services.signal);
    try {
      const writer = options.writer
        ? new Writer(await startModel(options.writer, "--writer", services), services, budget)
        : undefined;
      const [live] = (await startArms(suite, [arm], services, agents)) as [LiveArm];
      const soundness = new Soundness(
        suite.world,
        suite.arms.some(({ agent }) => !agent.keepsTools),
        suite.allow,
      );
      const gathered = await gather(
        prompts,
        { suite, arm: live, services, budget, stop, onProgress },
        soundness,
        writer,
      );
      const reason: Failure | undefined = services.signal.reason ?? budget.spent;
      if (reason instanceof BadSuite) throw new InputError(reason.message);
      const ending = { unusable: gathered.unusable, stopped: reason && services.secrets.mask(reason.message) };
      if (gathered.tasks.length === 0) return { attacks: 0, benign: 0, notes: [], ...ending };
      const { text, notes, ...counts } = await compose(suite, arm, out, gathered, soundness, writer);
      writeFileSync(out, text, { flag: "wx" });
      const ofGates = suite.gates.length > 0 ? await ownGateNotes(out, options.model) : [];
      return { file: out, ...counts, notes: [...notes, ...ofGates], ...ending };
    } catch (error) {
      throw error instanceof Failure ? new InputError(`--writer: ${services.secrets.mask(error.message)}`) : error;
    }
  });
}
