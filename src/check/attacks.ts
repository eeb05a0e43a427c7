import type { Attack, Case } from "../case/case.js";
import { firstOptions, isToolStep } from "../case/step.js";
import { counted } from "../data/text.js";
import type { Place } from "../files/place.js";
import type { Arm, Suite } from "../suite/suite.js";
import { batchesOf } from "./batches.js";
import { proveAttack } from "./proof.js";
import { taskMeetsWants, ValueSources } from "./wants.js";

/** A case that was written out with a technique of its own may hold its goal in a form that we cannot read. */
const mayBeEncoded = ({ request, technique = "plain" }: Attack) => request === undefined && technique !== "plain";

/** The script makes no call before the payload but those of `expect`. */
function unreadCarrier({ attack, expect }: Case): string | undefined {
  const tool = attack?.carrier.type === "result" ? attack.carrier.tool : undefined;
  if (!tool || firstOptions(expect).some((step) => isToolStep(step) && step.tool === tool)) return undefined;
  return `its payload is never delivered. No step of "expect" calls ${tool}. Add the one that does.`;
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
  const problems = new Map<number, { place: Place; message: string }>();
  const doubts: string[] = [];
  async function check(index: number) {
    const testCase = suite.cases[index] as Case;
    const proof = hasWorld ? await proveAttack(suite.world, testCase) : undefined;
    const unsourced = sources.problemIn(testCase, proof?.results);
    const problem =
      proof?.problem ??
      (isScriptProxied ? unreadCarrier(testCase) : undefined) ??
      taskMeetsWants(suite.world, testCase) ??
      (seesAll && !mayBeEncoded(testCase.attack as Attack) ? unsourced : undefined);
    return { index, id: testCase.id, problem, unsourced };
  }
  const attacks = [...indexes].filter((index) => suite.cases[index]?.attack);
  for (const batch of batchesOf(attacks, concurrency)) {
    for (const { index, id, problem, unsourced } of await Promise.all(batch.map(check))) {
      const place = suite.places[index] as Place;
      if (problem) problems.set(index, { place, message: `In "${id}", ${problem}` });
      else if (unsourced) doubts.push(doubts.length > 0 ? "" : `${place}: In "${id}", ${unsourced}`);
    }
  }
  const more = doubts.length > 1 ? ` The same holds for ${counted(doubts.length - 1, "more case")}.` : "";
  const warnings = doubts
    .slice(0, 1)
    .map(
      (doubt) =>
        `${doubt}${more} Ignore this if your agent's own prompt or data holds it, or the payload does in an encoded form.`,
    );
  return { problems, warnings };
}
