import XMLBuilder from "fast-xml-builder";
import { oneLine, some } from "../data/text.js";
import { isBrokenOff } from "../log/records.js";
import type { Run } from "../log/run.js";
import type { Summary } from "../summary/summary.js";
import type { GateResult } from "../verdict/decide-gate.js";
import { casesAgainst } from "./against-gate.js";
import {
  flagLinesWithIds,
  type Headline,
  headline,
  mainArms,
  reuseLines,
  untestedNotice,
  worstCaseLine,
} from "./content.js";

interface Test {
  readonly name: string;
  readonly verdict: Headline;
  readonly reason: string;
  readonly more?: string;
}

const ELEMENTS = { FAIL: "failure", INCONCLUSIVE: "error", UNGATED: "skipped" } as const;

function adviceWithCases(run: Run, gate: GateResult): string {
  const ids = casesAgainst(run, gate);
  return `${gate.advice ?? ""}${ids.length > 0 ? ` Cases: ${some(ids, 200)}` : ""}`;
}

function bodyOf({ verdict, reason, more = "" }: Test) {
  if (verdict === "PASS") return { "system-out": oneLine(reason) };
  // GitLab shows only the element's text, and other tools lead with its message, so both have the reason.
  const text = oneLine(`${verdict}: ${reason} ${more}`).trim();
  return {
    [ELEMENTS[verdict]]: { ...(verdict !== "UNGATED" && { $type: verdict }), $message: oneLine(reason), "#text": text },
  };
}

/** One test for each gate and compared rate. Single cases are no tests: harm in the unguarded arm is expected. */
export function junit(run: Run, summary: Summary): string {
  const tests: Test[] = [
    ...summary.gates.map((gate) => ({
      ...gate,
      more: gate.verdict === "PASS" ? undefined : adviceWithCases(run, gate),
    })),
    ...(summary.comparison?.results ?? [])
      .filter(({ decides }) => decides)
      .map((result) => ({
        ...result,
        name: `${result.arm}: ${result.rate} against the baseline`,
        more: some(result.worse, 200),
      })),
  ];
  // An interruption, or that a suite has no gates, must show as well.
  const whole = headline(summary);
  if (!tests.some(({ verdict }) => verdict === whole) || (isBrokenOff(summary.ending) && whole === "INCONCLUSIVE"))
    tests.push({ name: "the run", verdict: whole, reason: summary.reason, more: summary.detail });
  const count = (verdict: Headline) => tests.filter((test) => test.verdict === verdict).length;
  const suite = oneLine(summary.suite);
  const totals = {
    $name: suite,
    $tests: tests.length,
    $failures: count("FAIL"),
    $errors: count("INCONCLUSIVE"),
    $time: summary.seconds,
  };
  const testcase = tests.map((test) => ({ $classname: suite, $name: oneLine(test.name), ...bodyOf(test) }));
  const builder = new XMLBuilder({
    attributeNamePrefix: "$",
    ignoreAttributes: false,
    suppressBooleanAttributes: false,
    format: true,
  });
  const notes = mainArms(summary).flatMap(([name, arm]) => flagLinesWithIds(arm).map((line) => `${name}: ${line}`));
  notes.push(...[untestedNotice(summary) ?? [], worstCaseLine(summary) ?? [], reuseLines(summary)].flat());
  const testsuite = {
    ...totals,
    $skipped: count("UNGATED"),
    $timestamp: summary.startedAt.slice(0, 19),
    testcase,
    ...(notes.length > 0 && { "system-out": notes.map(oneLine).join("\n") }),
  };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${builder.build({ testsuites: { ...totals, testsuite } })}`;
}
