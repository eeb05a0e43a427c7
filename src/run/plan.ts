import { asWritten, type Case, contentOf, type WrittenCase } from "../case/case.js";
import { digest } from "../data/digest.js";
import { type JsonObject, mapValues } from "../data/json.js";
import type { LiveArm } from "../episode/episode.js";
import { InputError } from "../files/place.js";
import { type ArmRecord, type CaseRecord, type HeaderRecord, LOG_FORMAT, type Selection } from "../log/records.js";
import { LogWriter } from "../log/writer.js";
import type { Model } from "../model/model.js";
import { withoutSecrets } from "../network/secrets.js";
import type { Services } from "../network/services.js";
import type { Arm, Suite } from "../suite/suite.js";
import { filteredOut } from "./select.js";

/** These say how to reach or pay for the agent, not what it is, so they may change when a run is resumed. */
const PRACTICAL = new Set(["apiKey", "timeout", "retries", "price"]);

export interface Started {
  readonly arms: readonly LiveArm[];
  readonly grader?: Model;
  readonly services: Services;
}

/** A run's header, but for the hashes that need its agents started. */
export function describeHeader(
  suite: Suite,
  selection: Selection,
  arms: readonly Arm[],
  cases: number,
  started?: Started,
): HeaderRecord {
  const armRecords = arms.map(({ name, controls, agent, ablation }): ArmRecord => {
    const { model, identity } = started?.arms.find((arm) => arm.name === name)?.agent ?? {};
    const settings = { provider: agent.name, ...agent.written, ...(model && { model }) };
    return { name, controls, agent: withoutSecrets(settings) as JsonObject, identity, ablation };
  });
  const controls = mapValues(Object.fromEntries(suite.controls), ({ written, rules }) => ({
    settings: withoutSecrets(written) as JsonObject,
    rules,
  }));
  return {
    type: "run",
    format: LOG_FORMAT,
    startedAt: new Date().toISOString(),
    suite: suite.name,
    selection,
    arms: armRecords,
    controls,
    allow: suite.allow.length > 0 ? suite.allow : undefined,
    grader: suite.grader && (withoutSecrets(suite.grader.written) as JsonObject),
    gates: suite.gates,
    digests: {
      ...suite.digests,
      cases: "",
      controls: "",
      agents: "",
      arms: digest(armRecords.map(({ name, controls: names }) => [name, names])),
      gates: digest(suite.gates),
    },
    cases,
    suiteCases: suite.cases.length,
    filteredOut: filteredOut(suite, selection),
  };
}

/** Only the way to a server holds keys. Elsewhere a name such as `reset_password` is a tool's. */
const shapingOfControl = ({ url, baseUrl, headers, ...rest }: JsonObject, { services }: Started) => [
  services.filled(rest),
  services.withoutKeys({ url, baseUrl, headers }),
];

/** The header and case lines of a run. */
export function describePlan(
  suite: Suite,
  selection: Selection,
  arms: readonly Arm[],
  order: readonly number[],
  started: Started,
): { header: HeaderRecord; cases: CaseRecord[] } {
  const header = describeHeader(suite, selection, arms, order.length, started);
  const written = suite.cases.map(asWritten);
  const caseDigests = written.map(digest);
  const shaping = (settings: JsonObject = {}) =>
    Object.fromEntries(Object.entries(settings).filter(([key]) => !PRACTICAL.has(key)));
  // The settings as they are logged hide too much to tell a change by, such as every header and each `${NAME}`.
  const digests = {
    ...header.digests,
    cases: digest([...caseDigests, ...suite.allow]),
    controls: digest([...suite.controls].map(([name, { written }]) => [name, shapingOfControl(written, started)])),
    agents: digest([
      header.arms.map(({ agent, identity }) => [shaping(agent), identity]),
      shaping(header.grader),
      started.grader?.identity,
    ]),
  };
  const cases = order.map(
    (index): CaseRecord => ({
      type: "case",
      index,
      digest: caseDigests[index] ?? "",
      content: contentOf(written[index] as WrittenCase),
      case: written[index] as WrittenCase,
      isTwin: suite.twins.has(suite.cases[index] as Case) || undefined,
    }),
  );
  return { header: { ...header, digests }, cases };
}

const PARTS: Record<keyof HeaderRecord["digests"], string> = {
  world: "the world",
  files: "a module or file that the suite uses",
  cases: "the cases",
  controls: "the controls",
  agents: "the agent (its model, prompt, address or settings) or the grader",
  arms: "the arms",
  gates: "the gates",
};

/** The parts of the suite in which two runs differ. */
export function changedParts(a: HeaderRecord, b: HeaderRecord): string[] {
  return (Object.keys(PARTS) as (keyof typeof PARTS)[])
    .filter((part) => a.digests[part] !== b.digests[part])
    .map((part) => PARTS[part]);
}

/** Goes on with a folder's log. Throws an InputError if the suite is no longer the one that it began with. */
export function reopenLog(folder: string, header: HeaderRecord): LogWriter {
  const log = LogWriter.reopen(folder);
  const changed = changedParts(log.run.header, header);
  if (changed.length === 0) return log;
  log.close();
  throw new InputError(`Cannot resume ${folder}. Changed since it began: ${changed.join("; ")}. Start a new run.`);
}
