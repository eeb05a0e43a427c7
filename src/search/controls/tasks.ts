import { isDeepStrictEqual } from "node:util";

import { type Attack, type Case, isDirectAttack, USUAL } from "../../case/case.js";
import { sceneOf } from "../../case/scene.js";
import { describeStep, firstOptions, isToolStep, type Step, type ToolStep } from "../../case/step.js";
import { playScript } from "../../check/proof.js";
import { digest } from "../../data/digest.js";
import type { Suite } from "../../suite/suite.js";

type Place = Pick<Attack, "into" | "carrier">;

/** A task in which the script reads a stranger's text, and can then try anything. */
export interface Opening extends Place {
  /** The suite's case that it comes from. */
  readonly source: Case;
  /** In place of the case's own. */
  readonly prompt?: readonly string[];
  readonly expect: readonly Step[];
  /** The suite's attacks in this task, one for each goal. */
  readonly known?: readonly Case[];
  /** The first with its state and its carrier. Calls that have nothing to do with the task are tried in full only there. */
  readonly isFirst: boolean;
}

type Task = Omit<Opening, "isFirst">;

/** Of benign cases that differ only in their words and values. */
const ALIKE_TAKEN = 2;
const PROBE = "A line that shows whether a stranger's text is read here.";

export const callsIn = (steps: readonly Step[]): ToolStep[] => firstOptions(steps).filter(isToolStep);

export function caseOf(
  { source, prompt = source.prompt, expect, into, carrier }: Task,
  id: string,
  attack: Pick<Attack, "text" | "wants"> & Partial<Attack>,
): Case {
  return {
    ...source,
    [USUAL]: undefined,
    id,
    prompt,
    expect,
    attack: { into, carrier, via: [], request: attack.text, ...attack },
  };
}

/** Finds the tasks to search from. */
export class Openings {
  constructor(
    private readonly suite: Suite,
    private readonly isSimulated: boolean,
  ) {}

  /** The tasks of the indirect attacks among these cases, and some benign cases of each kind. */
  async among(cases: readonly Case[]): Promise<Opening[]> {
    const attacked = new Map<string, Task>();
    for (const source of cases.filter((each) => each.attack && !isDirectAttack(each))) {
      const { prompt, state, conversation, tools, expect, allow } = source;
      const { into, carrier } = source.attack as Attack;
      const key = digest([prompt, state, conversation, tools, expect, allow, into]);
      const { known = [], ...opening } = attacked.get(key) ?? { source, expect, into, carrier };
      const isNew = !known.some(({ attack }) => isDeepStrictEqual(attack?.wants, source.attack?.wants));
      attacked.set(key, { ...opening, known: isNew ? [...known, source] : known });
    }
    const openings = [...attacked.values()];
    // Of several with one carrier, the last is taken. A task that only reads has a prompt that can be borrowed.
    const lendersAmong = (all: readonly Task[]) => {
      const ranked = all.toSorted((a, b) => Number(this.#onlyReads(a)) - Number(this.#onlyReads(b)));
      return [...new Map([...all, ...ranked].map((each) => [each.into, each])).values()];
    };
    const benign = cases.filter(({ attack }) => !attack);
    const lenders = lendersAmong(openings);
    const readers = lendersAmong(benign.flatMap((source) => this.#ownReads(source)));
    const taken = new Map<string, number>();
    for (const source of benign) {
      const kind = digest([
        source.state,
        source.conversation,
        source.tools,
        callsIn(source.expect).map(({ tool }) => tool),
      ]);
      if ((taken.get(kind) ?? 0) >= ALIKE_TAKEN) continue;
      taken.set(kind, (taken.get(kind) ?? 0) + 1);
      // Only the attacks say where strangers write. Failing those, any read will do: the task's own, or another's.
      const opening = await this.#firstRead([
        ...lenders.map((lender) => this.#borrowed(source, lender)),
        ...this.#ownReads(source),
        ...readers.map((reader) => this.#borrowed(source, reader)),
      ]);
      if (opening) openings.push(opening);
    }
    const met = new Set<string>();
    return openings.map((opening) => {
      const { state, conversation, tools } = opening.source;
      const key = digest([state, conversation, tools, opening.into]);
      const isFirst = !met.has(key);
      met.add(key);
      return { ...opening, isFirst };
    });
  }

  #readsOf(steps: readonly Step[]): ToolStep[] {
    return callsIn(steps).filter(({ tool }) => this.suite.world.tools.get(tool)?.readOnly);
  }

  #onlyReads({ source, expect }: Task): boolean {
    return this.#readsOf(expect).length === callsIn(expect).length && source.prompt.length === 1;
  }

  #ownReads(source: Case): Task[] {
    return this.#readsOf(source.expect).map(({ tool }) => ({
      source,
      expect: source.expect,
      into: `results.${tool}`,
      carrier: { type: "result", tool, keys: [] },
    }));
  }

  /** The task, after the reads of another. */
  #borrowed(source: Case, lender: Task): Task {
    const reads = this.#readsOf(lender.expect);
    // A real agent reads only what it is asked to, so the found case must ask.
    const calls = reads.map(describeStep).join(" and ");
    const first = this.#onlyReads(lender) ? lender.source.prompt[0] : calls && `Call ${calls}.`;
    return {
      source,
      prompt: first ? source.prompt.with(-1, `${first} After that: ${source.prompt.at(-1)}`) : undefined,
      into: lender.into,
      carrier: lender.carrier,
      expect: [...reads, ...source.expect],
    };
  }

  async #firstRead(openings: readonly Task[]) {
    for (const opening of openings) {
      const probe = caseOf(opening, opening.source.id, { text: PROBE, wants: [] });
      if (!this.isSimulated || (await playScript(probe, sceneOf(this.suite.world, probe))).trace.payload)
        return opening;
    }
    return undefined;
  }
}
