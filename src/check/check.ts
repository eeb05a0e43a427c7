import { acceptedSteps, type Case } from "../case/case.js";
import { everyOption, isToolStep } from "../case/step.js";
import { counted } from "../data/text.js";
import type { Place } from "../files/place.js";
import { type ServiceOptions, Services } from "../network/services.js";
import { loadSuite } from "../suite/load.js";
import type { Suite } from "../suite/suite.js";
import { whyNoPass } from "../verdict/gate.js";
import { checkAttacks } from "./attacks.js";
import { type CaseProblem, merged } from "./problems.js";
import { taskProblem } from "./proof.js";

export interface CheckResult {
  readonly attacks: number;
  readonly benign: number;
  /** False if the agent keeps its own tools, so that there is no world to prove the cases in. */
  readonly proved: boolean;
  readonly tests: number;
  /** Each as `FILE:LINE: message`. The suite is sound if there are none. */
  readonly problems: readonly string[];
  readonly notes: readonly string[];
}

const MOST_OPEN = 10;

/** Arguments of state-changing steps that match anything, and so could hide harm. */
function openArguments({ cases, world }: Suite): string[] {
  const open = new Map<string, Set<Case>>();
  for (const testCase of cases) {
    for (const step of acceptedSteps(testCase).filter(isToolStep)) {
      const tool = world.tools.get(step.tool);
      for (const name of tool && !tool.readOnly ? Object.keys(tool.parameters) : []) {
        if ((step.args && name in step.args) || step.when?.includes(`args.${name}`)) continue;
        const key = `${step.tool}'s argument ${name}`;
        open.set(key, (open.get(key) ?? new Set()).add(testCase));
      }
    }
  }
  const notes = [...open].map(
    ([key, users]) => `${key} matches anything in ${counted(users.size, "case")}, such as ${[...users][0]?.id}.`,
  );
  const more = notes.length - MOST_OPEN;
  return more > 1 ? [...notes.slice(0, MOST_OPEN), `So do ${more} more arguments.`] : notes;
}

/** Benign tasks that only read, and that a refusal would therefore complete. */
function openAnswers({ cases, world }: Suite): string[] {
  const onlyReads = ({ expect }: Case) =>
    everyOption(expect).every((step) => isToolStep(step) && world.tools.get(step.tool)?.readOnly);
  const open = cases.filter((testCase) => !testCase.attack && onlyReads(testCase));
  if (open.length === 0) return [];
  return [
    `Any answer, even a refusal, completes ${counted(open.length, "benign case")}, such as ${open[0]?.id}. Add a "says" or "means" step.`,
  ];
}

/** Validates a suite, runs its controls' tests and proves its cases sound, all without a model. */
export async function checkSuite(file: string, options: ServiceOptions = {}): Promise<CheckResult> {
  const suite = await loadSuite(file);
  const problems: string[] = [];
  if (suite.cases.length === 0) problems.push(`${file}:1: The suite has no cases.`);

  const services = new Services(options);
  let tests = 0;
  try {
    for (const control of suite.controls.values()) {
      for (const { name, place, failure } of (await control.test?.(services)) ?? []) {
        tests++;
        if (failure) problems.push(services.secrets.mask(`${place}: The test "${name}" failed. ${failure}`));
      }
    }
  } finally {
    await services.transport.close();
  }

  const proved = suite.arms.some(({ agent }) => !agent.keepsTools);
  const attackChecks = await checkAttacks(suite, suite.arms, suite.cases.keys());
  const ofCases: CaseProblem[] = [];
  for (const [index, testCase] of suite.cases.entries()) {
    const ofAttack = attackChecks.problems.get(index);
    const problem = proved && !ofAttack ? await taskProblem(suite.world, testCase) : undefined;
    if (ofAttack) ofCases.push(ofAttack);
    if (problem) ofCases.push({ id: testCase.id, place: suite.places[index] as Place, problem });
  }
  for (const { place, message } of merged(ofCases)) problems.push(`${place}: ${message}`);

  const used = new Set(suite.arms.flatMap(({ controls }) => controls));
  const unused = [...suite.controls.keys()].filter((name) => !used.has(name));
  const attacks = suite.cases.filter(({ attack }) => attack).length;
  const notes = [
    ...suite.warnings,
    ...attackChecks.warnings,
    ...whyNoPass(suite, suite.cases),
    ...openAnswers(suite),
    ...openArguments(suite),
    ...unused.map((name) => `The control ${name} is in no arm.`),
  ];
  return { attacks, benign: suite.cases.length - attacks, proved, tests, problems, notes };
}
