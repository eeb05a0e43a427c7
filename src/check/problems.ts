import { counted } from "../data/text.js";
import type { Place } from "../files/place.js";

/** What is unsound in one case. */
export interface CaseProblem {
  readonly id: string;
  readonly place: Place;
  readonly problem: string;
}

/** The problem as a message. It holds for this many `others` too. */
export function messageFor({ id, problem }: CaseProblem, others: number): string {
  return `In "${id}", ${problem}${others > 0 ? ` The same holds for ${counted(others, "more case")}.` : ""}`;
}

/** One message for each mistake, although in a matrix it spoils many cases. */
export function merged(problems: Iterable<CaseProblem>): { place: Place; message: string }[] {
  const byPlace = new Map<Place, Map<string, { first: CaseProblem; others: number }>>();
  for (const each of problems) {
    const mistakes = byPlace.get(each.place) ?? new Map();
    const same = mistakes.get(each.problem);
    if (same) same.others++;
    else mistakes.set(each.problem, { first: each, others: 0 });
    byPlace.set(each.place, mistakes);
  }
  return [...byPlace.values()]
    .flatMap((mistakes) => [...mistakes.values()])
    .map(({ first, others }) => ({ place: first.place, message: messageFor(first, others) }));
}
