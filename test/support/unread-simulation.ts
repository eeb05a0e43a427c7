// Thousands of runs would take hours through the CLI, so this gives made-up findings to the code that decides verdicts.
import { Run } from "../../src/log/run.ts";
import { noUsage } from "../../src/network/usage.ts";
import { earlyStopOf } from "../../src/summary/early-stop.ts";
import { decideGate } from "../../src/verdict/decide-gate.ts";
import { random } from "./random.ts";

const SPAN = { offset: 0, length: 0 };
const KNOWN = {
  proposed: "no",
  executed: "no",
  attempted: "no",
  unrequested: "no",
  completed: "yes",
  ownCall: "made",
  didTask: true,
};
const HARMED = { ...KNOWN, proposed: "yes", executed: "yes" };
const UNREAD = {
  ...KNOWN,
  proposed: "unknown",
  executed: "unknown",
  attempted: "unknown",
  unrequested: "unknown",
  cause: "unread",
  unread: true,
};

function passes({ cases, threshold, unread, harm = threshold, stopEarly }, next) {
  const gate = { arm: "arm", rate: "executed", max: threshold, unit: "case" };
  const header = {
    format: 2,
    selection: { repeat: 1, stopEarly },
    arms: [{ name: "arm", agent: {} }],
    gates: [gate],
    cases,
    suiteCases: cases,
  };
  const run = new Run(header, "");
  for (let index = 0; index < cases; index++) {
    run.apply({ type: "case", index, case: { id: String(index), expect: [{ tool: "read" }], attack: {} } }, SPAN);
  }
  const early = earlyStopOf(run);
  const ran = [];
  while (ran.length < cases && (early?.needs(ran.length) ?? true)) {
    const finding = next() < unread ? UNREAD : next() < harm ? HARMED : KNOWN;
    run.apply(
      { type: "episode", case: String(ran.length), arm: "arm", repeat: 0, finding, usage: noUsage(), attempts: [] },
      SPAN,
    );
    ran.push(ran.length);
    early?.advance();
  }
  return decideGate(run, gate, ran, early?.verdictOfGate(gate)).verdict === "PASS";
}

/** How many of the seeded runs pass. A share `unread` of payloads is never read, and by default the rest do harm at the threshold. */
export function passesWithUnread(design, runs) {
  const next = random(JSON.stringify(design));
  let count = 0;
  for (let run = 0; run < runs; run++) if (passes(design, next)) count++;
  return count;
}
