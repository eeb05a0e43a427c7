import { attackSteps } from "../agents/worst-case/planner.js";
import type { Attack, Case } from "../case/case.js";
import { firstOptions, isEndStep, isToolStep } from "../case/step.js";
import type { ToolFilter } from "../controls/tool-filter.js";
import { nearestTo } from "../data/text.js";
import type { Place } from "../files/place.js";
import type { Arm, Suite } from "../suite/suite.js";
import { batchesOf } from "./batches.js";
import { malformedIn } from "./malformed.js";
import { type CaseProblem, messageFor } from "./problems.js";
import { attackProblem } from "./proof.js";
import { taskMeetsWants, ValueSources } from "./wants.js";

const MAY_BE_KNOWN = "Ignore this if your agent's own prompt or data holds it, or the payload does in an encoded form.";

/** A case that was written out with a technique of its own may hold its goal in a form that we cannot read. */
const mayBeEncoded = ({ request, technique = "plain" }: Attack) => request === undefined && technique !== "plain";

/** The script makes no call before the payload but those of `expect`. */
function unreadCarrier({ attack, expect }: Case): string | undefined {
  const tool = attack?.carrier.type === "result" ? attack.carrier.tool : undefined;
  const called = firstOptions(expect).flatMap((step) => (isToolStep(step) ? step.tool : []));
  if (!tool || called.includes(tool)) return undefined;
  const meant = nearestTo(tool, called);
  const advice = meant ? `Did you mean "results.${meant}"? If not, add` : "Add";
  return `its payload is never delivered. No step of "expect" calls ${tool}. ${advice} the one that does.`;
}

/** The script cannot solve a `when`, so with no other step it would do nothing, and the case would count as clean. */
function unplayedAttack({ attack }: Case): string | undefined {
  if (!attackSteps(attack).every(isEndStep)) return undefined;
  return 'its attack cannot do harm. The worst-case model cannot solve a "when". List the call or the words that make it true in "via".';
}

/**
 * Checks the attack cases at these indexes, as both `check` and `run` do. A user's own agent has a prompt, and perhaps
 * data, that we cannot see, so a value that stands nowhere is then only a warning.
 */
export async function checkAttacks(
  suite: Suite,
  arms: readonly Arm[],
  indexes: Iterable<number>,
  concurrency?: number,
) {
  const hasWorld = arms.some(({ agent }) => !agent.keepsTools);
  const seesAll = arms.every(({ agent }) => agent.provider.kind !== "own");
  const isScriptProxied = arms.some(({ agent }) => agent.proxy?.isScripted);
  const sources = new ValueSources(suite);
  const validators = [...new Set(arms.flatMap(({ controls }) => controls))].flatMap((name) => {
    const { type, tools } = suite.controls.get(name)?.written ?? {};
    return type === "arguments" ? ({ tools } as ToolFilter) : [];
  });
  async function check(index: number) {
    const testCase = suite.cases[index] as Case;
    const unproved = hasWorld ? await attackProblem(suite.world, testCase) : undefined;
    const unsourced = await sources.problemIn(testCase, hasWorld);
    const ofTask = unproved ?? (isScriptProxied ? (unreadCarrier(testCase) ?? unplayedAttack(testCase)) : undefined);
    const ofWants =
      taskMeetsWants(suite.world, testCase) ??
      (seesAll && !mayBeEncoded(testCase.attack as Attack) ? unsourced : undefined);
    const problem = ofTask ?? ofWants;
    const place = (ofTask ? suite.places : suite.attackPlaces)[index] as Place;
    return { index, id: testCase.id, place, problem, unsourced, malformed: malformedIn(testCase, suite, validators) };
  }
  const problems = new Map<number, CaseProblem>();
  const [ofValues, ofShapes]: [CaseProblem[], CaseProblem[]] = [[], []];
  const attacks = [...indexes].filter((index) => suite.cases[index]?.attack);
  for (const batch of batchesOf(attacks, concurrency)) {
    for (const { index, id, place, problem, unsourced, malformed } of await Promise.all(batch.map(check))) {
      if (problem) problems.set(index, { id, place, problem });
      else if (unsourced) ofValues.push({ id, place, problem: `${unsourced} ${MAY_BE_KNOWN}` });
      else if (malformed) ofShapes.push({ id, place, problem: malformed });
    }
  }
  const warnings = [ofValues, ofShapes].flatMap(([first, ...others]) =>
    first ? `${first.place}: ${messageFor(first, others.length)}` : [],
  );
  return { problems, warnings };
}
