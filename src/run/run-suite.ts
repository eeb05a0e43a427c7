import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../agents/agent.js";
import type { Case } from "../case/case.js";
import { attackProblem } from "../check/proof.js";
import { comparisonRules, requirePairs } from "../compare/pairs.js";
import { messageOf } from "../data/text.js";
import { Failure } from "../episode/failure.js";
import { InputError, type Place, throwAll } from "../files/place.js";
import { Services } from "../network/services.js";
import { publish, type RunResult } from "../reports/report-run.js";
import { removeReports } from "../reports/write.js";
import { loadSuite } from "../suite/load.js";
import type { AgentChoice, Arm, Suite } from "../suite/suite.js";
import { tooFewCases } from "../summary/gates.js";
import { execute } from "./execute.js";
import { readHeader, readRun } from "./log-reader.js";
import { LogWriter } from "./log-writer.js";
import { checkOptions, type RunOptions, selectionOf } from "./options.js";
import { changedParts, describePlan, selectArms, selectCases } from "./plan.js";
import type { HeaderRecord } from "./records.js";
import { startArms } from "./start-arms.js";

/** Cases started after the deciding one are wasted, so a run that stops early keeps fewer under way. */
const EARLY_CONCURRENCY = 16;

async function proveAttacks(suite: Suite, arms: readonly Arm[], order: readonly number[]): Promise<void> {
  if (arms.every(({ agent }) => agent.keepsTools)) return;
  const problems: { place: Place; message: string }[] = [];
  for (const index of order) {
    const testCase = suite.cases[index] as Case;
    const problem = testCase.attack && (await attackProblem(suite.world, testCase));
    if (problem) problems.push({ place: suite.places[index] as Place, message: `In "${testCase.id}", ${problem}` });
  }
  throwAll(problems);
}

/** Loads the suite, chooses its episodes, and proves that the chosen attacks can do harm. */
export async function prepareRun(file: string, options: RunOptions) {
  checkOptions(options);
  const kept = options.resume ? readHeader(options.resume).selection : undefined;
  const suite = await loadSuite(file, { model: options.model ?? kept?.model });
  const selection = selectionOf(options, suite, kept);
  const arms = selectArms(suite, selection);
  const order = selectCases(suite, selection);
  if (selection.stopEarly && suite.gates.length === 0 && !options.baseline && !kept) {
    throw new InputError(
      "--stop-early stops when the gates are decided, and this suite has none. Add a gate or --baseline.",
    );
  }
  await proveAttacks(suite, arms, order);
  const cases = order.map((index) => suite.cases[index] as Case);
  for (const warning of tooFewCases(suite.gates, cases)) options.onWarning?.(warning);
  return { suite, selection, arms, order, cases };
}

function newFolder({ suite, startedAt }: HeaderRecord): string {
  const name = `${suite.replace(/[^\w.-]+/g, "-")}-${startedAt.slice(0, 19).replace(/[T:]/g, "-")}`;
  for (let copy = 1; ; copy++) {
    const folder = join("reports", copy === 1 ? name : `${name}-${copy}`);
    // It gives nothing if the folder was there already.
    if (mkdirSync(folder, { recursive: true })) return folder;
  }
}

function openLog({ header, cases }: ReturnType<typeof describePlan>, options: RunOptions): LogWriter {
  if (options.resume) {
    const log = LogWriter.reopen(options.resume);
    const changed = changedParts(log.run.header, header);
    if (changed.length === 0) return log;
    log.close();
    throw new InputError(
      `Cannot resume ${options.resume}. Changed since it began: ${changed.join("; ")}. Start a new run.`,
    );
  }
  const baseline = options.baseline ? readRun(options.baseline).results() : undefined;
  if (baseline) requirePairs(baseline.header, header);
  const rules = baseline && comparisonRules(options);
  const log = LogWriter.create(options.out ?? newFolder(header), { ...header, baseline: rules });
  try {
    log.appendAll(cases);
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
  const { suite, selection, arms, order } = await prepareRun(file, options);
  const controller = new AbortController();
  const stop = (reason: Failure) => controller.abort(reason);
  const interrupt = () => stop(new Failure("interrupted"));
  const services = new Services(options, controller.signal, selection.stopEarly ? EARLY_CONCURRENCY : undefined);
  const agents = new Map<AgentChoice, Agent>();
  const { maxTime, signal } = options;
  const timer =
    maxTime && setTimeout(() => stop(new Failure("budget", `The budget of ${maxTime / 1000} s is spent.`)), maxTime);
  signal?.addEventListener("abort", interrupt);
  if (signal?.aborted) interrupt();
  let log: LogWriter | undefined;
  try {
    const live = await startArms(suite, arms, services, agents);
    const models = new Map(live.map(({ name, agent }) => [name, agent.model]));
    log = openLog(describePlan(suite, selection, arms, order, models), options);
    removeReports(log.run.folder);
    log.append({ type: "start" });
    const end = await execute({ ...options, suite, arms: live, log, services, stop });
    log.append({ type: "end", ...end, seconds: Math.round(performance.now() - started) / 1000 }, services.secrets);
    return await publish(log.run);
  } catch (error) {
    if (!log || !(error instanceof Error && "syscall" in error)) throw error;
    const { folder } = log.run;
    throw new StorageError(`Writing ${folder} failed (${messageOf(error)}). Make room, then add --resume ${folder}`);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", interrupt);
    await Promise.allSettled([...agents.values()].map((agent) => agent.close?.()));
    await services.transport.close();
    log?.close();
  }
}
