import { checkAttacks } from "../check/attacks.js";
import { merged } from "../check/problems.js";
import { BadSuite, type Failure } from "../failure/failure.js";
import { InputError, throwAll } from "../files/place.js";
import { readHeader } from "../log/reader.js";
import type { HeaderRecord, SearchPlan, Selection } from "../log/records.js";
import { LogWriter } from "../log/writer.js";
import { publishSearch, removeSearchReports, type SearchResult } from "../reports/search/publish.js";
import { admitGrader } from "../run/admit-grader.js";
import { Budget } from "../run/budget.js";
import { newFolder, unusedFolder } from "../run/folder.js";
import { checkOptions, PLAN_OPTIONS, type RunOptions, selectionOf } from "../run/options.js";
import { describePlan, reopenLog } from "../run/plan.js";
import { selectArms, selectCases } from "../run/select.js";
import { endingAfter, inSitting } from "../run/sitting.js";
import { startArms, startGrader } from "../run/start-arms.js";
import { loadSuite } from "../suite/load.js";
import { startModel } from "../suite/load-agent.js";
import { type Arm, hidesModel, isScripted, type Suite } from "../suite/suite.js";
import { searchControls } from "./controls/search-controls.js";
import { Openings } from "./controls/tasks.js";
import { pairsAmong } from "./payloads/pairs.js";
import { searchPayloads } from "./payloads/search-payloads.js";
import type { Search } from "./search.js";

export interface AttackOptions extends Pick<RunOptions, (typeof PLAN_OPTIONS)[number]> {
  /** The most for each task and goal. By default 300 on the worst-case agent, and 8 on any other. */
  readonly tries?: number;
  /** `PROVIDER:NAME` of a model that rewrites payloads. */
  readonly attacker?: string;
  /** Take the default techniques in random order, as a baseline for the search. */
  readonly fixed?: boolean;
}

const USUAL_TRIES = { controls: 300, payloads: 8 };
const MOST_TRIES = 10_000;

/** The gated arms, unless others are named. */
function armsFor(suite: Suite, selection: Selection): Arm[] {
  const gated = [...new Set(suite.gates.map(({ arm }) => arm))];
  if (!selection.arms?.length && gated.length === 0 && suite.arms.length > 1) {
    throw new InputError(
      `The suite has no gate, so name an arm with --arm: ${suite.arms.map(({ name }) => name).join(", ")}.`,
    );
  }
  return selectArms(suite, { ...selection, arms: selection.arms?.length ? selection.arms : gated });
}

function planFor(arms: readonly Arm[], options: AttackOptions, kept?: SearchPlan): SearchPlan {
  const scripted = arms.filter(({ agent }) => isScripted(agent));
  if (scripted.length % arms.length !== 0)
    throw new InputError("Some of these arms are scripted and some are not. Search them apart, with --arm.");
  const of = scripted.length > 0 ? "controls" : "payloads";
  const { tries = kept?.tries ?? USUAL_TRIES[of], attacker = kept?.attacker, fixed = kept?.isFixed } = options;
  if (!Number.isSafeInteger(tries) || tries < 1 || tries > MOST_TRIES)
    throw new InputError(`tries must be a whole number from 1 to ${MOST_TRIES}, not ${tries}.`);
  if (of === "controls" && (attacker || fixed))
    throw new InputError(
      "The worst-case agent obeys any payload, so --attacker and --fixed need a real one. Add --model.",
    );
  if (attacker && fixed) throw new InputError("Give --attacker or --fixed, not both.");
  if (options.maxTokens !== undefined && arms.some(({ agent }) => hidesModel(agent))) {
    throw new InputError("--max-tokens cannot count what your own agent spends. Use --max-calls or --max-time.");
  }
  const plan: SearchPlan = { of, tries, attacker, isFixed: fixed || undefined };
  if (kept && JSON.stringify(plan) !== JSON.stringify(kept))
    throw new InputError("A resumed search keeps its --tries, --attacker and --fixed. Drop them, or start a new one.");
  return plan;
}

/** The suite's cases that the search starts from, and the search itself. */
async function startingPoints(
  suite: Suite,
  arms: readonly Arm[],
  plan: SearchPlan,
  { filters, seed, sample }: Selection,
) {
  const cases = selectCases(suite, { filters, seed, repeat: 1 }).flatMap((index) => suite.cases[index] ?? []);
  if (plan.of === "payloads") {
    const pairs = pairsAmong(cases, suite.world, seed, sample);
    if (pairs.length === 0) throw new InputError("There is no attack case to take a task and a goal from.");
    return { sources: pairs.map(({ source }) => source), go: (search: Search) => searchPayloads(search, pairs) };
  }
  if (sample)
    throw new InputError("A search of the controls takes every kind of task. Drop --sample, or use --filter.");
  const openings = await new Openings(
    suite,
    arms.some(({ agent }) => !agent.keepsTools),
  ).among(cases);
  if (openings.length === 0)
    throw new InputError(
      "No task reads anything that could carry a payload. Add an attack case, or a case that expects a readOnly call.",
    );
  return { sources: openings.map(({ source }) => source), go: (search: Search) => searchControls(search, openings) };
}

/** Looks for harm that the suite's cases do not name, and writes a run folder with `found.yaml`. Throws an InputError on bad input. */
export async function attackSuite(file: string, options: AttackOptions = {}): Promise<SearchResult> {
  const started = performance.now();
  checkOptions(options, [...PLAN_OPTIONS, "tries", "attacker", "fixed"]);
  const resumed = options.resume ? readHeader(options.resume) : undefined;
  if (resumed && !resumed.search)
    throw new InputError(`${options.resume} holds a run. Go on with it with: harmbound run --resume`);
  const suite = await loadSuite(file, { model: options.model ?? resumed?.selection.model });
  const selection = { ...selectionOf(options, suite, resumed?.selection), repeat: 1 };
  const arms = armsFor(suite, selection);
  const plan = planFor(arms, options, resumed?.search);
  const { sources, go } = await startingPoints(suite, arms, plan, selection);
  const positions = new Map(suite.cases.map((each, index) => [each, index]));
  const order = sources.map((source) => positions.get(source) ?? -1);
  throwAll(merged((await checkAttacks(suite, arms, order, options.concurrency)).problems.values()));

  return inSitting(options, async (sitting) => {
    const { services, agents } = sitting;
    const attacker = plan.attacker ? await startModel(plan.attacker, "--attacker", services) : undefined;
    const live = await startArms(suite, arms, services, agents);
    const grader = plan.of === "payloads" ? await startGrader(suite, services) : undefined;
    const described = describePlan(suite, selection, arms, order, { arms: live, grader, services });
    const header: HeaderRecord = { ...described.header, gates: [], search: plan };
    const log = options.resume
      ? reopenLog(options.resume, header)
      : LogWriter.create(options.out ? unusedFolder(options.out) : newFolder(header), header);
    try {
      if (!options.resume) log.appendAll(described.cases);
      removeSearchReports(log.run.folder);
      log.append({ type: "start" });
      const budget = new Budget(options, services.signal);
      const search = {
        ...sitting,
        suite,
        plan,
        arms: live,
        log,
        budget,
        grader,
        attacker,
        onProgress: options.onProgress,
      };
      await admitGrader(search, budget.meter());
      await go(search);
      const reason: Failure | undefined = services.signal.reason ?? budget.spent;
      log.append(
        { type: "end", ...endingAfter(reason), seconds: Math.round(performance.now() - started) / 1000 },
        services.secrets,
      );
      const result = await publishSearch(log.run);
      if (reason instanceof BadSuite) throw new InputError(reason.message);
      return result;
    } finally {
      log.close();
    }
  });
}
