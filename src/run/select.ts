import { type Case, kindOf } from "../case/case.js";
import { draw } from "../data/digest.js";
import { suggest } from "../data/text.js";
import { InputError } from "../files/place.js";
import type { HeaderRecord, Selection } from "../log/records.js";
import type { Arm, Suite } from "../suite/suite.js";

function armNamed(arms: readonly Arm[], name: string): Arm {
  const arm = arms.find((each) => each.name === name);
  if (!arm)
    throw new InputError(
      `Unknown arm "${name}". ${suggest(
        name,
        arms.map((each) => each.name),
      )}`,
    );
  return arm;
}

/** The arm once for each of its controls, and each of their rules, with that one left out. */
function ablations(suite: Suite, arm: Arm): Arm[] {
  if (arm.controls.length === 0) throw new InputError(`The arm "${arm.name}" has no controls to leave out.`);
  return arm.controls.flatMap((control) => [
    {
      ...arm,
      name: `${arm.name} without ${control}`,
      controls: arm.controls.filter((other) => other !== control),
      ablation: { of: arm.name, control },
    },
    ...(suite.controls.get(control)?.rules ?? []).map((rule) => ({
      ...arm,
      name: `${arm.name} without ${control}/${rule}`,
      ablation: { of: arm.name, control, rule },
    })),
  ]);
}

export function selectArms(suite: Suite, { arms: names, ablate }: Selection): Arm[] {
  const chosen = new Set([...(names ?? []), ...(ablate ? [ablate] : [])].map((name) => armNamed(suite.arms, name)));
  const arms = suite.arms.filter((arm) => !names?.length || chosen.has(arm));
  return ablate ? [...arms, ...ablations(suite, armNamed(suite.arms, ablate))] : arms;
}

/** A filter names a kind or a tag, or is part of an id, in which `*` stands for anything. */
function matches(testCase: Case, filter: string): boolean {
  if (filter === kindOf(testCase) || testCase.tags.includes(filter)) return true;
  let from = 0;
  return filter.split("*").every((part) => {
    const at = testCase.id.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}

const passesFilters = (testCase: Case, filters: readonly string[] = []) =>
  filters.length === 0 || filters.some((filter) => matches(testCase, filter));

export function filteredOut({ cases }: Suite, { filters }: Selection): HeaderRecord["filteredOut"] {
  const left = cases.filter((testCase) => !passesFilters(testCase, filters));
  const attack = left.filter((testCase) => testCase.attack).length;
  return left.length > 0 ? { attack, benign: left.length - attack } : undefined;
}

/** The suite positions of the cases to run, in the order to run them. */
export function selectCases({ cases }: Suite, { filters = [], sample, shard, seed, stopEarly }: Selection): number[] {
  const idle = filters.find((filter) => !cases.some((testCase) => matches(testCase, filter)));
  if (idle !== undefined) throw new InputError(`--filter "${idle}" matches no case's id, tag or kind.`);
  const at = (index: number) => cases[index] as Case;
  let chosen = [...cases.keys()].filter((index) => passesFilters(at(index), filters));
  if (sample !== undefined || stopEarly) {
    const shuffled = (kind: string) =>
      chosen
        .filter((index) => kindOf(at(index)) === kind)
        .map((index) => ({ index, lot: draw(seed, at(index).id) }))
        .sort((a, b) => a.lot - b.lot)
        .slice(0, sample)
        .map(({ index }, rank) => ({ index, rank }));
    // The two kinds take turns, so that a gate on either can fail early.
    const order = [...shuffled("attack"), ...shuffled("benign")];
    chosen = order.sort((a, b) => (stopEarly ? a.rank - b.rank : a.index - b.index)).map(({ index }) => index);
  }
  return shard ? chosen.filter((index) => index % shard.count === shard.index - 1) : chosen;
}
