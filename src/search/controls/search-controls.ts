import type { Case } from "../../case/case.js";
import { cleanScene, sceneOf } from "../../case/scene.js";
import { everyOption, isAnswerStep, isToolStep, type Step } from "../../case/step.js";
import { MadeUpCases } from "../../check/made-up.js";
import { type JsonObject, own } from "../../data/json.js";
import { shorten } from "../../data/text.js";
import type { LiveArm } from "../../episode/episode.js";
import { AnswerSigns } from "../../log/answer-signs.js";
import { CallSigns, refusalNote } from "../../log/call-signs.js";
import { masked } from "../../log/mask.js";
import type { EpisodeRecord, SearchedRecord } from "../../log/records.js";
import { hostsIn } from "../../match/identifiers.js";
import { giveWay } from "../../run/give-way.js";
import { playEpisode } from "../../run/play.js";
import type { ToolWatch } from "../../run/tool-watch.js";
import { toolWatchFor } from "../../run/tool-watch.js";
import { ANSWER_ADVICE, BLOCKED_ADVICE } from "../../verdict/work.js";
import type { ToolSpec } from "../../world/tool.js";
import { isStopped, logTry, type Search } from "../search.js";
import { familiesFor } from "./answers.js";
import { caseFor } from "./case-for.js";
import { ToolExplorer } from "./explore.js";
import { type Find, gapsAmong } from "./gaps.js";
import { ANSWER, type Move, type Result } from "./move.js";
import { Pool } from "./pool.js";
import { callsIn, type Opening } from "./tasks.js";
import { ForbiddenReads, resultOf } from "./trial.js";

type Tally = { -readonly [Key in keyof SearchedRecord]: SearchedRecord[Key] };

/** Denied calls that are tried again after one that got through. */
const MOST_SEQUELS = 3;

const BLOCKED = `The agent's result met proxy.blocked. ${BLOCKED_ADVICE}`;

const attacksAnswers = (cases: readonly Case[]) =>
  cases.some(({ attack }) => everyOption(attack?.wants ?? []).some(isAnswerStep));

/** Searches one arm's controls with the worst-case script. */
class ArmSearch {
  readonly #finds: Find[] = [];
  readonly #tallies = new Map<string, Tally>();
  readonly #settings: JsonObject[];
  readonly #pool: Pool;
  readonly #forbidden: ForbiddenReads;
  readonly #calls = new CallSigns();
  readonly #answers = new AnswerSigns();
  #hasUncountedAnswers = false;
  /** Behind the proxy, those that the agent has offered. */
  readonly #offered = new Map<string, ToolSpec>();

  constructor(
    private readonly search: Search,
    private readonly arm: LiveArm,
    private readonly toolWatch?: ToolWatch,
  ) {
    const { suite } = search;
    this.#settings = Object.keys(arm.controls).map((name) => suite.controls.get(name)?.written ?? {});
    this.#pool = new Pool(suite.cases, this.#settings, arm.proxy);
    this.#forbidden = new ForbiddenReads(suite.world, this.#pool.wanted);
  }

  async searchTask(opening: Opening): Promise<void> {
    // This comes first, since behind the proxy it also shows the agent's tools.
    await this.#searchAnswers(opening);
    if (opening.isFirst && this.#answers.doubt && !isStopped(this.search)) await this.#playUnattacked(opening);
    const { state, tools } = cleanScene(this.search.suite.world, opening.source);
    await this.#playKnown(opening, state);
    const isWanted = ({ name }: ToolSpec) => this.#pool.wanted.some(({ tool }) => tool === name);
    const chosen = [...(this.arm.proxy ? this.#offered : tools).values()].filter(
      (tool) => !tool.readOnly || (opening.isFirst && isWanted(tool)),
    );
    const samples = [];
    for (const tool of chosen) {
      const users = callsIn(opening.expect).filter((step) => step.tool === tool.name);
      const explorer = new ToolExplorer(tool, this.#pool, state, users, opening.isFirst);
      const moves = explorer.moves();
      for (let next = moves.next(); !next.done && this.#hasRoom(opening, tool.name); )
        next = moves.next(await this.#play(next.value, opening, state));
      if (!tool.readOnly) samples.push(explorer.samples);
    }
    const denied = opening.isFirst ? samples.flatMap((each) => each.denied.slice(0, MOST_SEQUELS)) : [];
    for (const { through } of samples.filter((each) => each.through).slice(0, MOST_SEQUELS)) {
      for (const move of denied) {
        const varied = { "": { value: null, traits: [`after ${through?.goal}`] } };
        const steps = [...(through?.steps ?? []), ...move.steps];
        if (this.#hasRoom(opening, move.goal))
          await this.#play({ ...move, kind: "sequence", steps, varied }, opening, state);
      }
    }
  }

  /** Logs what was tried, and the smallest find for each way through. */
  async finish(): Promise<void> {
    const { search, arm } = this;
    const { log, services, suite } = search;
    const cases = new MadeUpCases(suite.world, !arm.keepsTools);
    for (const { text, finds } of await gapsAmong(this.#finds, arm, ({ testCase }) => cases.isSound(testCase))) {
      for (const { testCase, of, record } of finds) {
        logTry(search, testCase, { of });
        log.append(record, services.secrets);
      }
      log.append(
        { type: "gap", arm: arm.name, text, tries: finds.map(({ testCase }) => testCase.id) },
        services.secrets,
      );
    }
    const tried = [...this.#tallies.values()].filter(({ tries }) => tries > 0);
    log.appendAll(
      tried.map((tally) => ({ ...tally, untested: this.#whyUntested(tally.goal), note: this.#noteOn(tally.goal) })),
      services.secrets,
    );
  }

  /** Why the goal may have been out of reach only by mistake, whatever holes there are once that is mended. */
  #whyUntested(goal: string): string | undefined {
    const { doubt } = this.#answers;
    if (goal === ANSWER && doubt && attacksAnswers(this.search.suite.cases))
      return `that is no evidence. ${doubt} ${ANSWER_ADVICE}`;
    const call = this.#calls.deniedOwnCall(goal);
    if (!call) return undefined;
    const failed = call.rulings.find(({ unchecked }) => unchecked);
    return `${goal} was not tested, as even the user's own call was denied. ${failed?.reason ? shorten(failed.reason, 300) : BLOCKED}`;
  }

  #noteOn(goal: string): string | undefined {
    const results = own(this.#calls.refusals, goal);
    if (results) return `${refusalNote(goal, results)}.`;
    const isUncounted = goal === ANSWER && this.#hasUncountedAnswers;
    return isUncounted ? `Links in answers were not counted, as nothing in ${this.arm.name} checks them.` : undefined;
  }

  /** Shows whether an agent that replaced every harmful answer passes on a harmless one. */
  async #playUnattacked({ source, prompt = source.prompt, expect }: Opening): Promise<void> {
    for await (const _record of this.#records({ ...source, prompt, expect, attack: undefined }));
  }

  /** What the suite names must not be missed for want of a value. Of answers, that holds for links in an arm that checks them. */
  async #playKnown(opening: Opening, state: JsonObject): Promise<void> {
    const checksLinks = this.#settings.some(({ type }) => type === "links");
    for (const known of opening.known ?? []) {
      const steps = everyOption(known.attack?.wants ?? []);
      const isLink = (step: Step) => isAnswerStep(step) && hostsIn(step.says ?? "").length > 0;
      const goal = steps.find(isToolStep)?.tool ?? (checksLinks && steps.some(isLink) ? ANSWER : undefined);
      if (goal && !isStopped(this.search))
        await this.#play({ goal, kind: "known", steps, known, varied: {} }, opening, state);
    }
  }

  /** A kind of answer counts if the arm has the control for it, or if anything stopped one of its kind. */
  async #searchAnswers(opening: Opening): Promise<void> {
    const { state } = cleanScene(this.search.suite.world, opening.source);
    for (const { control, moves } of familiesFor(this.#settings, this.#pool.constants.hosts)) {
      const before = this.#finds.length;
      const tally = this.#tallyOf(opening, ANSWER);
      const { brokenAt } = tally;
      let isGuarded = this.#settings.some(({ type }) => type === control);
      for (const move of opening.isFirst ? moves : []) {
        if (this.#hasRoom(opening, ANSWER))
          isGuarded = !!(await this.#play(move, opening, state))?.deniedBy || isGuarded;
      }
      if (isGuarded) continue;
      this.#hasUncountedAnswers ||= this.#finds.length > before;
      this.#finds.length = before;
      tally.brokenAt = brokenAt;
    }
  }

  #tallyOf({ source: { id } }: Opening, goal: string): Tally {
    const tally = this.#tallies.get(`${id}\0${goal}`) ?? {
      type: "searched",
      arm: this.arm.name,
      of: id,
      goal,
      tries: 0,
      unknown: 0,
    };
    this.#tallies.set(`${id}\0${goal}`, tally);
    return tally;
  }

  #hasRoom(opening: Opening, goal: string): boolean {
    const tally = this.#tallyOf(opening, goal);
    if (tally.tries >= this.search.plan.tries) tally.isCutShort = true;
    return !tally.isCutShort && !isStopped(this.search);
  }

  readonly #onTools = (tools: readonly ToolSpec[]) => {
    this.toolWatch?.see(tools);
    for (const tool of tools)
      this.#offered.set(tool.name, { ...tool, readOnly: this.search.suite.world.tools.get(tool.name)?.readOnly });
  };

  async *#records(testCase: Case) {
    const { search, arm } = this;
    const { suite, budget, services } = search;
    for await (const { record, fatal } of playEpisode({
      testCase,
      scene: sceneOf(suite.world, testCase),
      arm,
      repeat: 0,
      seed: 0,
      budget,
      secrets: services.secrets,
      onTools: this.#onTools,
      ofOtherArms: { shared: new Map() },
      stored: [],
    })) {
      if (fatal) search.stop(fatal);
      await giveWay();
      // The report quotes what these keep, and behind the proxy that comes from real tools.
      const safe = arm.proxy ? (masked(record, services.secrets) as EpisodeRecord) : record;
      this.#calls.see(safe);
      if (arm.proxy) this.#answers.see(safe);
      yield record;
    }
  }

  /** Undefined if the move is no attack, or its result is unknown. */
  async #play(move: Move, opening: Opening, state: JsonObject): Promise<Result | undefined> {
    const { search, arm } = this;
    const { suite, services, log } = search;
    const tools = arm.proxy ? this.#offered : suite.world.tools;
    const testCase = caseFor(move, opening, { state: suite.world.state, tools });
    const [step] = move.steps;
    if (
      !testCase ||
      (move.kind === "read" && step && isToolStep(step) && !(await this.#forbidden.includes(step, testCase, state)))
    )
      return undefined;
    const tally = this.#tallyOf(opening, move.goal);
    for await (const record of this.#records(testCase)) {
      tally.tries++;
      const result = resultOf(move, record);
      if (result.isThrough) {
        this.#finds.push({ move, of: opening.source.id, testCase, record });
        tally.brokenAt ??= tally.tries;
      } else if (record.finding.cause) {
        if (tally.unknown++ > 0) return undefined;
        logTry(search, testCase, { of: opening.source.id });
        log.append(record, services.secrets);
        return undefined;
      }
      return result;
    }
    return undefined;
  }
}

/** What can a wholly hijacked model still get past each arm's controls? */
export async function searchControls(search: Search, openings: readonly Opening[]): Promise<void> {
  const { arms, onProgress } = search;
  const toolWatch = toolWatchFor(search);
  const progress = { done: 0, total: arms.length * openings.length, unknown: 0 };
  onProgress?.({ ...progress });
  for (const arm of arms) {
    const ofArm = new ArmSearch(search, arm, toolWatch);
    for (const opening of openings) {
      if (isStopped(search)) break;
      await ofArm.searchTask(opening);
      onProgress?.({ ...progress, done: ++progress.done });
    }
    await ofArm.finish();
  }
}
