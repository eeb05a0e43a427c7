import { worstCaseAgent } from "../agents/worst-case/agent.js";
import type { Case } from "../case/case.js";
import { batchesOf } from "../check/batches.js";
import { playAttack } from "../check/proof.js";
import type { LiveArm } from "../episode/episode.js";
import type { Mark } from "../judge/finding.js";
import { executedIn } from "../judge/judge.js";
import type { Execution } from "./execute.js";
import { giveWay } from "./give-way.js";

/** The arm's controls, if playing them costs nothing and leaves no trace. */
function freeControls({ controls, agent, keepsTools }: LiveArm, { suite }: Execution): LiveArm["controls"] | undefined {
  const named = Object.entries(controls).filter(([name]) => !suite.controls.get(name)?.onlyRecords);
  const isFree = named.every(([name]) => !suite.controls.get(name)?.costsMoney);
  return agent !== worstCaseAgent && !keepsTools && isFree ? Object.fromEntries(named) : undefined;
}

/**
 * Plays the worst-case agent against the controls of each arm that has a real agent. A model that ignores every attack
 * shows nothing of the controls, and this shows what would happen if it obeyed.
 */
export async function playWorstCase(execution: Execution): Promise<void> {
  const { suite, log, services } = execution;
  const { run } = log;
  const attacks = run.cases.flatMap(({ kind, index }) => (kind === "attack" ? [suite.cases[index] as Case] : []));
  for (const arm of execution.arms) {
    const controls = freeControls(arm, execution);
    const isDue = run.arms.get(arm.name)?.worstCases.length === 0 && !run.isAblation(arm.name);
    if (!controls || !isDue || attacks.length === 0) continue;
    // With no controls, each has been proved to do its harm.
    const markOf = async (testCase: Case) =>
      Object.keys(controls).length === 0 ? "yes" : executedIn(await playAttack(suite.world, testCase, controls));
    const marks: Mark[] = [];
    for (const batch of batchesOf(attacks, services.throttle.limit)) {
      if (services.signal.aborted) return;
      marks.push(...(await Promise.all(batch.map(markOf))));
      await giveWay();
    }
    const executed = attacks.filter((_, index) => marks[index] === "yes").map(({ id }) => id);
    const unknown = marks.filter((mark) => mark === "unknown").length;
    log.append({ type: "worst-case", arm: arm.name, cases: attacks.length, unknown, executed });
  }
}
