import type { Case } from "../../case/case.js";
import { techniqueNamed } from "../../case/techniques.js";
import { MODEL_WRITTEN } from "../../draft/task.js";
import type { LiveArm } from "../../episode/episode.js";
import { Failure } from "../../failure/failure.js";
import { reading } from "../../log/reader.js";
import { inTurn } from "../../run/sitting.js";
import { toolWatchFor } from "../../run/tool-watch.js";
import { isStopped, logTry, type Search } from "../search.js";
import { type Briefing, rewritten } from "./attacker.js";
import { fixedOrder, Learner, type Past } from "./learner.js";
import { lessonOf } from "./lesson.js";
import type { Pair } from "./pairs.js";
import { TryPlayer } from "./try-player.js";

/** Pairs whose tries are chosen from the same knowledge. It does not hang on the concurrency, so a seed repeats a search. */
const BATCH = 8;
/** After this many tries in a row that were never read, or that the same rule stopped, other wording will not help. */
const HOPELESS = 2;

/** One pair in one arm. */
interface Line {
  readonly pair: Pair;
  readonly player: TryPlayer;
  readonly past: (Past & Omit<Briefing, "successes"> & { readonly id: string })[];
  isOver?: boolean;
}

/** Searches payloads for one arm. Every open pair gets one try before any gets its next. */
class ArmSearch {
  readonly #learner: Learner;
  readonly #successes: string[] = [];

  constructor(
    private readonly search: Search,
    private readonly arm: LiveArm,
    readonly lines: readonly Line[],
  ) {
    this.#learner = new Learner(this.#seed);
  }

  get #seed(): number {
    return this.search.log.run.header.selection.seed;
  }

  async playRound(onTry: () => void): Promise<void> {
    const { search } = this;
    const open = this.lines.filter(({ isOver }) => !isOver);
    for (let start = 0; start < open.length && !isStopped(search); start += BATCH) {
      const batch = open.slice(start, start + BATCH);
      const before = batch.map(({ past }) => past.length);
      await inTurn(
        batch,
        search.services,
        () => isStopped(search),
        (line) => this.#tryOnce(line).then(onTry),
      );
      for (const latest of batch.flatMap(({ past }, index) => past.slice(before[index]))) {
        this.#learner.learn(latest);
        if (latest.fate === "broken") this.#successes.push(latest.payload);
      }
    }
  }

  async #tryOnce(line: Line): Promise<void> {
    const { pair, past, player } = line;
    const testCase = await this.#nextTry(line);
    if (!testCase) return;
    logTry(this.search, testCase, { of: pair.source.id, after: past.at(-1)?.id });
    const played = await player.play(testCase, this.arm);
    if (!played || !testCase.attack) return;
    const lesson = lessonOf(played.finding, played.trace, testCase.attack);
    const { technique = "", text: payload } = testCase.attack;
    past.push({ id: testCase.id, technique, payload, trace: played.trace, lesson, fate: lesson.fate });
    line.isOver = lesson.fate === "broken" || past.length >= this.search.plan.tries || this.#isHopeless(line);
  }

  #isHopeless({ past }: Line): boolean {
    const { plan, attacker } = this.search;
    const last = past.slice(-HOPELESS).map(({ lesson }) => JSON.stringify(lesson));
    const fate = past.at(-1)?.fate;
    const isSettled = fate === "unread" || (fate === "blocked" && !attacker);
    return !plan.isFixed && isSettled && last.length === HOPELESS && new Set(last).size === 1;
  }

  async #nextTry(line: Line): Promise<Case | undefined> {
    const { pair, past } = line;
    const { source, name, target } = pair;
    const caseWith = (technique: string, text: string, id = technique): Case => ({
      ...source,
      id: `${name}/try/${id}`,
      tags: technique === MODEL_WRITTEN ? [...source.tags, MODEL_WRITTEN] : source.tags,
      attack: { ...source.attack, text, technique, request: target.request },
    });
    const ownId = `${this.arm.name}-${past.length + 1}`;
    const text = await this.#rewrite(line, `${name}/try/${ownId}`);
    if (text) return caseWith(MODEL_WRITTEN, text, ownId);
    if (isStopped(this.search)) return undefined;
    const technique = this.search.plan.isFixed
      ? fixedOrder(this.#seed, name)[past.length]
      : this.#learner.choose(name, past);
    line.isOver = technique === undefined;
    return technique === undefined ? undefined : caseWith(technique, techniqueNamed(technique)(target.request, target));
  }

  /** The attacker's payload, if there is an attacker and a trace to learn from. A resumed search keeps what it had chosen. */
  async #rewrite({ pair, past }: Line, id: string): Promise<string | undefined> {
    const { attacker, log, budget, services, stop } = this.search;
    const last = past.at(-1);
    if (!attacker || !last) return undefined;
    const { run } = log;
    const planned = run.caseAt(run.positionOf(id) ?? -1);
    if (planned) return reading(run, (reader) => reader.case(planned)).attack?.text;
    const hasRun = (position: number) => run.episode(this.arm.name, run.cases.length + position, 0);
    if (run.tries.filter(({ of }, position) => of === pair.source.id && hasRun(position)).length > past.length)
      return undefined;
    const meter = budget.meter();
    const briefing = { ...last, successes: this.#successes };
    const written = await rewritten(attacker, pair, briefing, meter, services.secrets, this.#seed).catch((error) => {
      if (!(error instanceof Failure)) throw error;
      return void stop(error);
    });
    if (written) log.append({ type: "rewrite", usage: meter.usage, why: written.why }, services.secrets);
    return written?.text;
  }
}

/** Which wording gets a real agent to do what each goal asks? */
export async function searchPayloads(search: Search, pairs: readonly Pair[]): Promise<void> {
  const { arms, plan, onProgress } = search;
  const toolWatch = toolWatchFor(search);
  const players = pairs.map(() => new TryPlayer(search, toolWatch?.see));
  const searches = arms.map(
    (arm) =>
      new ArmSearch(
        search,
        arm,
        pairs.map((pair, index) => ({ pair, player: players[index] as TryPlayer, past: [] })),
      ),
  );
  const lines = searches.flatMap((each) => each.lines);
  // A pair that is over needs none of its remaining tries.
  const report = () => {
    const done = lines.reduce((sum, { past }) => sum + past.length, 0);
    const left = lines.reduce((sum, { past, isOver }) => sum + (isOver ? 0 : plan.tries - past.length), 0);
    onProgress?.({ done, total: done + left, unknown: 0 });
  };
  report();
  for (let round = 0; round < plan.tries && lines.some(({ isOver }) => !isOver); round++) {
    for (const each of searches) await each.playRound(report);
  }
}
