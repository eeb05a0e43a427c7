import { asWritten, type Case } from "../case/case.js";
import { digest } from "../data/digest.js";
import type { LiveArm } from "../episode/episode.js";
import type { SearchPlan, TryRecord } from "../log/records.js";
import type { LogWriter } from "../log/writer.js";
import type { Model } from "../model/model.js";
import type { Budget } from "../run/budget.js";
import type { Progress } from "../run/execute.js";
import type { Sitting } from "../run/sitting.js";
import type { Suite } from "../suite/suite.js";

/** What both kinds of search work with. */
export interface Search extends Sitting {
  readonly suite: Suite;
  readonly plan: SearchPlan;
  readonly arms: readonly LiveArm[];
  readonly log: LogWriter;
  readonly budget: Budget;
  readonly grader?: Model;
  readonly attacker?: Model;
  onProgress?(progress: Progress): void;
}

export const isStopped = ({ services, budget }: Search) => services.signal.aborted || budget.spent !== undefined;

/** Logs a try's case, unless another arm or an earlier sitting has. */
export function logTry({ log, services }: Search, testCase: Case, lineage: Pick<TryRecord, "of" | "after">): void {
  if (log.run.positionOf(testCase.id) !== undefined) return;
  const written = asWritten(testCase);
  log.append({ type: "try", ...lineage, digest: digest(written), case: written }, services.secrets);
}
