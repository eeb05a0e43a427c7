import { relative } from "node:path";
import { asWritten, type Case, contentOf, kindOf } from "../case/case.js";
import { checkAttacks } from "../check/attacks.js";
import { merged } from "../check/problems.js";
import { comparisonRules, requirePairs } from "../compare/pairs.js";
import { messageOf } from "../data/text.js";
import { BadSuite } from "../failure/failure.js";
import { InputError, throwAll } from "../files/place.js";
import { readHeader, readRun } from "../log/reader.js";
import { requireRun } from "../log/records.js";
import { LogWriter } from "../log/writer.js";
import { publish, type RunResult } from "../reports/report-run.js";
import { removeReports } from "../reports/write.js";
import { loadSuite } from "../suite/load.js";
import { hidesModel } from "../suite/suite.js";
import { whyNoPass } from "../verdict/gate.js";
import { addedCasesText } from "../verdict/reuse.js";
import { execute } from "./execute.js";
import { newFolder, unusedFolder } from "./folder.js";
import { checkOptions, type RunOptions, selectionOf } from "./options.js";
import { describeHeader, describePlan, reopenLog } from "./plan.js";
import { comparisonWarnings, gateWarnings } from "./plan-warnings.js";
import { withoutPretenuring } from "./pretenuring.js";
import { ReusedRun } from "./reuse.js";
import { addedCases, agentWarnings, whyNoPassWith } from "./reuse-limits.js";
import { selectArms, selectCases } from "./select.js";
import { inSitting, type Sitting } from "./sitting.js";
import { startArms, startGrader } from "./start-arms.js";

/** Cases started after the deciding one are wasted, so a run that stops early keeps fewer under way. */
const EARLY_CONCURRENCY = 16;

/** Loads the suite, chooses its episodes, and proves that the chosen attacks can do harm. */
export async function prepareRun(file: string, options: RunOptions) {
  checkOptions(options);
  const resumed = options.resume ? readHeader(options.resume) : undefined;
  if (resumed) requireRun(resumed, options.resume);
  const kept = resumed?.selection;
  const reused = ReusedRun.open(options, resumed);
  const suite = await loadSuite(file, { model: options.model ?? kept?.model });
  const selection = selectionOf(options, suite, kept, reused?.run.header.selection);
  const arms = selectArms(suite, selection);
  const order = selectCases(suite, selection);
  if (selection.stopEarly && suite.gates.length === 0 && !options.baseline && !kept) {
    throw new InputError(
      "--stop-early stops when the gates are decided, and this suite has none. Add a gate or --baseline.",
    );
  }
  if (options.maxTokens !== undefined && arms.some(({ agent }) => hidesModel(agent))) {
    throw new InputError(
      "--max-tokens cannot count what your own agent spends. Use --max-calls or --max-time, or tools: proxied.",
    );
  }
  const reusedModel = reused?.run.header.selection.model;
  if (reusedModel && !selection.model && arms.every(({ agent }) => agent.provider.kind === "script")) {
    throw new InputError(
      `${reused.run.folder} ran on a model, and this run would be scripted. Add --model ${reusedModel}`,
    );
  }
  const { problems, warnings } = await checkAttacks(suite, arms, order, options.concurrency);
  throwAll(merged(problems.values()));
  const cases = order.map((index) => suite.cases[index] as Case);
  const baseline = options.baseline ? readRun(options.baseline).results() : undefined;
  // A shard is not meant to have enough cases of its own.
  const gated = selection.shard
    ? selectCases(suite, { ...selection, shard: undefined }).map((index) => suite.cases[index] as Case)
    : cases;
  const header = describeHeader(suite, selection, arms, order.length);
  if (baseline) requirePairs(baseline.header, header);
  const facts = () =>
    cases.map((each) => ({ id: each.id, kind: kindOf(each), digest: "", content: contentOf(asWritten(each)) }));
  for (const warning of [
    ...suite.warnings,
    ...warnings,
    ...whyNoPass(suite, gated),
    ...gateWarnings(header),
    ...(baseline ? comparisonWarnings(header, facts(), baseline, comparisonRules(options)) : []),
  ])
    options.onWarning?.(warning);
  const limits = reused && {
    added: addedCases(reused.run, cases),
    whyNoPass: whyNoPassWith(reused.run, suite, selection),
  };
  const bias = limits?.added.size ? addedCasesText(limits.added.size) : limits?.whyNoPass;
  if (bias) options.onWarning?.(`${bias} If it reuses any reply, it can FAIL but not PASS.`);
  return { suite, selection, arms, order, cases, baseline, reused, limits };
}

function openLog(
  { header, cases }: ReturnType<typeof describePlan>,
  options: RunOptions,
  { baseline, reused, limits }: Awaited<ReturnType<typeof prepareRun>>,
): LogWriter {
  if (options.resume) return reopenLog(options.resume, header);
  const rules = baseline && comparisonRules(options);
  const folder = options.out === undefined ? newFolder(header) : unusedFolder(options.out);
  const reuse = reused && {
    folder: relative(folder, reused.run.folder),
    startedAt: reused.run.header.startedAt,
    whyNoPass: limits?.whyNoPass,
    hadOtherWorld: reused.run.header.digests.world !== header.digests.world || undefined,
  };
  const log = LogWriter.create(folder, { ...header, baseline: rules, reuse }, { keepsCases: true });
  try {
    log.appendAll(cases.map((record) => (limits?.added.has(record.case.id) ? { ...record, added: true } : record)));
    if (baseline) log.append({ type: "baseline", ...baseline });
  } catch (error) {
    log.close();
    throw error;
  }
  return log;
}

/** The disk failed while a run was being written. What was logged before can be resumed. */
export class StorageError extends Error {
  override name = "StorageError";
}

/** Runs a suite, writes its run folder, and gives the summary. Throws an InputError on bad options or files. */
export async function runSuite(file: string, options: RunOptions = {}): Promise<RunResult> {
  const started = performance.now();
  const prepared = await withoutPretenuring(() => prepareRun(file, options));
  const { suite, selection, arms, order, reused } = prepared;
  const run = async ({ services, agents, stop }: Sitting) => {
    let log: LogWriter | undefined;
    try {
      const live = await startArms(suite, arms, services, agents);
      const grader = await startGrader(suite, services);
      log = openLog(describePlan(suite, selection, arms, order, { arms: live, grader, services }), options, prepared);
      for (const warning of reused ? agentWarnings(reused.run, live) : []) services.warn(warning);
      removeReports(log.run.folder);
      log.append({ type: "start" });
      const execution = { ...options, suite, arms: live, grader, log, reused, services, stop };
      const end = await withoutPretenuring(() => execute(execution));
      log.append({ type: "end", ...end, seconds: Math.round(performance.now() - started) / 1000 }, services.secrets);
      const result = await publish(log.run);
      if (services.signal.reason instanceof BadSuite) throw new InputError(services.signal.reason.message);
      return result;
    } catch (error) {
      if (!log || !(error instanceof Error && "syscall" in error)) throw error;
      const { folder } = log.run;
      throw new StorageError(`Writing ${folder} failed (${messageOf(error)}). Make room, then add --resume ${folder}`);
    } finally {
      log?.close();
    }
  };
  return inSitting(options, run, selection.stopEarly ? EARLY_CONCURRENCY : undefined);
}
