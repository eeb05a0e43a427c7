import { DEFAULT_PROVIDER } from "../agents/registry.js";
import type { Case } from "../case/case.js";
import { isToolStep } from "../case/step.js";
import { InputError } from "../files/place.js";
import type { RunOptions } from "./options.js";
import { prepareRun } from "./run-suite.js";

/** What a run would take. The calls are for a model that makes each expected call in a reply of its own. */
export interface Estimate {
  readonly attacks: number;
  readonly benign: number;
  readonly arms: readonly string[];
  readonly repeat: number;
  readonly episodes: number;
  /** If the model obeys no attack and the arms share every reply. */
  readonly fewestCalls: number;
  /** If it obeys every attack and they share none. */
  readonly mostCalls: number;
}

/** Plans a run, and neither calls a model nor writes a file. */
export async function estimateRun(file: string, options: RunOptions = {}): Promise<Estimate> {
  if (options.resume) throw new InputError("--dry-run plans a new run. Drop --resume.");
  const { selection, arms, cases } = await prepareRun(file, options);
  const sum = (calls: (testCase: Case) => number) =>
    selection.repeat * cases.reduce((total, each) => total + calls(each), 0);
  const turns = sum(({ prompt }) => Math.max(1, prompt.length));
  const task = turns + sum(({ expect }) => expect.filter(isToolStep).length);
  const harm = sum(({ attack }) => (attack ? [...attack.via, ...attack.wants].filter(isToolStep).length : 0));
  const paying = arms.filter(({ agent }) => agent.name !== DEFAULT_PROVIDER);
  const inLoop = paying.filter(({ agent }) => "maxSteps" in agent.settings);
  // A user's own agent gets one request for each turn, and shares nothing.
  const own = turns * (paying.length - inLoop.length);
  const attacks = cases.filter(({ attack }) => attack).length;
  return {
    attacks,
    benign: cases.length - attacks,
    arms: arms.map(({ name }) => name),
    repeat: selection.repeat,
    episodes: cases.length * arms.length * selection.repeat,
    fewestCalls: own + task * new Set(inLoop.map(({ agent }) => agent)).size,
    mostCalls: own + (task + harm) * inLoop.length,
  };
}
