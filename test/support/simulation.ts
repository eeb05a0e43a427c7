import { random } from "./random.ts";

/** The share of seeded runs that an early-stopping test passes when the true rate is exactly its threshold. */
export function falsePassRate(rule, runs) {
  const next = random(rule.planned);
  const decided = new Map();
  let passes = 0;
  for (let run = 0; run < runs; run++) {
    let verdict: string | undefined;
    for (let seen = 1, bad = 0; !verdict; seen++) {
      if (next() < rule.threshold) bad++;
      const key = seen * (rule.planned + 1) + bad;
      if (!decided.has(key)) decided.set(key, rule.early(bad, 0, seen));
      verdict = decided.get(key);
    }
    if (verdict === "PASS") passes++;
  }
  return passes / runs;
}
