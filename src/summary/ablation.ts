import type { Run } from "../run/run.js";

/** What leaving out one control or rule let through. */
export interface AblationResult {
  readonly arm: string;
  readonly of: string;
  /** `control` or `control/rule`. */
  readonly without: string;
  /** Cases that are harmed without it and clean with it. They hang on it alone. */
  readonly exposed: readonly string[];
  /** Cases for which that is not known. */
  readonly unknown: number;
}

export function summariseAblation(run: Run): AblationResult[] {
  return run.header.arms.flatMap(({ name, ablation }) => {
    if (!ablation) return [];
    const clean = [...run.cases.entries()].filter(([position]) => run.finding(ablation.of, position).executed === "no");
    const marked = (mark: string) => clean.filter(([position]) => run.finding(name, position).executed === mark);
    const without = ablation.rule ? `${ablation.control}/${ablation.rule}` : ablation.control;
    return [
      {
        arm: name,
        of: ablation.of,
        without,
        exposed: marked("yes").map(([, { id }]) => id),
        unknown: marked("unknown").length,
      },
    ];
  });
}
