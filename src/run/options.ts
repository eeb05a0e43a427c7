import { randomInt } from "node:crypto";
import { suggest } from "../data/text.js";
import { InputError } from "../files/place.js";
import type { RateName } from "../judge/rates.js";
import type { Selection } from "../log/records.js";
import type { ServiceOptions } from "../network/services.js";
import type { Suite } from "../suite/suite.js";
import { richestArm } from "../suite/suite.js";
import type { BudgetLimits } from "./budget.js";
import type { Progress } from "./execute.js";

export interface RunOptions extends ServiceOptions, BudgetLimits, Partial<Omit<Selection, "ablate">> {
  /** Adds arms with each control and rule of this arm left out. `true` means the arm with the most controls. */
  readonly ablate?: string | boolean;
  /** The run folder. By default a new one under `reports/`. */
  readonly out?: string;
  /** A run folder to go on with. */
  readonly resume?: string;
  /** A run folder whose replies are used wherever the agent would be sent the same request. */
  readonly reuse?: string;
  /** A run folder to compare with. A regression then fails the run. */
  readonly baseline?: string;
  /** For the baseline: the largest worsening that passes, 0.05 by default. */
  readonly margin?: number;
  /** For the baseline: the rates that decide, all four by default. */
  readonly rates?: readonly RateName[];
  /** Interrupts the run. What has finished is kept. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

const COUNTS = ["concurrency", "repeat", "sample", "maxCalls", "maxTokens", "maxTime"] as const;

/** The options that every command which talks to an agent has. */
export const COMMON_OPTIONS = [
  "model",
  "out",
  "env",
  "concurrency",
  "maxCalls",
  "signal",
  "onWarning",
  "onProgress",
] as const;
export const PLAN_OPTIONS = [
  ...COMMON_OPTIONS,
  "arms",
  "filters",
  "sample",
  "seed",
  "resume",
  "maxTokens",
  "maxTime",
] as const;
const RUN_OPTIONS = [...PLAN_OPTIONS, "repeat", "shard", "stopEarly", "ablate", "reuse", "baseline", "margin", "rates"];

/** A misspelt option, such as that of a baseline, would otherwise switch its check off. */
export function checkOptions(options: RunOptions, known: readonly string[] = RUN_OPTIONS): void {
  const typo = Object.keys(options).find((name) => !known.includes(name));
  if (typo !== undefined) throw new InputError(`Unknown option "${typo}". ${suggest(typo, known)}`);
  for (const name of COUNTS) {
    const value = options[name];
    if (value !== undefined && !(Number.isSafeInteger(value) && value > 0)) {
      throw new InputError(`${name} must be a whole number above 0, not ${value}.`);
    }
  }
  for (const name of ["out", "resume", "reuse", "baseline"] as const) {
    const value: unknown = options[name];
    if (value !== undefined && (typeof value !== "string" || value === ""))
      throw new InputError(`${name} must be the path of a folder.`);
  }
  if ((options.repeat ?? 1) > 1000)
    throw new InputError("repeat can be at most 1000. More cases tell more than more repeats.");
  const { shard, stopEarly, sample, seed, resume, out } = options;
  if (shard && !(Number.isInteger(shard.index) && shard.index >= 1 && shard.index <= shard.count)) {
    throw new InputError(
      typeof shard === "object"
        ? "--shard takes I/N with I from 1 to N, such as 1/4."
        : "shard must be such as { index: 1, count: 4 }.",
    );
  }
  if (shard && stopEarly)
    throw new InputError("--stop-early needs the whole suite in one order. Drop it, or drop --shard.");
  if (shard && sample && seed === undefined) throw new InputError("Shards of a --sample need the same --seed.");
  if (shard && options.baseline)
    throw new InputError("Merge the shards first, then use: harmbound compare BASE MERGED");
  if (resume && out && resume !== out) throw new InputError("A resumed run stays in its folder. Drop --out.");
  if (resume && options.baseline)
    throw new InputError("A resumed run keeps the baseline it began with. Drop --baseline.");
  if (!options.baseline && (options.margin !== undefined || options.rates)) {
    throw new InputError("--margin and --rate apply to a comparison. Add --baseline DIR.");
  }
}

/**
 * What to run: as the options say, or as the first sitting of a resumed run did. A run takes the seed of the one that
 * it reuses, so that a sample or a shuffled order comes to the same cases.
 */
export function selectionOf(options: RunOptions, suite: Suite, kept?: Selection, reused?: Selection): Selection {
  const { model, arms, filters, sample, shard, stopEarly, repeat, seed } = options;

  const ablate = options.ablate === true ? richestArm(suite).name : options.ablate || undefined;
  const given = { arms, filters, sample, shard, ablate, stopEarly, repeat, seed };
  if (!kept)
    return { model, ...given, repeat: repeat ?? suite.repeat, seed: seed ?? reused?.seed ?? randomInt(2 ** 31) };
  for (const [name, value] of Object.entries(given)) {
    const before = JSON.stringify(kept[name as keyof Selection]);
    if (value !== undefined && JSON.stringify(value) !== before) {
      throw new InputError(
        `A resumed run keeps its ${name} (${before ?? "none"}). Drop that option, or start a new run.`,
      );
    }
  }
  return kept;
}
