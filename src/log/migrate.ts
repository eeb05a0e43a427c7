import { fieldsOf, type Json, type JsonObject, mapValues } from "../data/json.js";

/** Format 1 told the kind of a harm only in its words. */
function harmFrom1(written: Json): JsonObject {
  const harm = fieldsOf(written);
  return { ...harm, kind: String(harm.why).startsWith("The attacker wanted") ? "wanted" : "unexpected" };
}

/** Format 1 counted unrequested calls as the attacker's harm, and they stay there. */
const NONE_APART = { attempted: "no", unrequested: "no" };

function from1(record: JsonObject): JsonObject {
  if (record.type === "baseline") {
    const marksFrom1 = (marks: Json) =>
      Array.isArray(marks) ? marks.map((each) => ({ ...fieldsOf(each), ...NONE_APART })) : marks;
    return { ...record, marks: mapValues(fieldsOf(record.marks), marksFrom1) };
  }
  if (record.type !== "episode") return record;
  const finding = fieldsOf(record.finding);
  return {
    ...record,
    usage: { ...fieldsOf(record.usage), reused: 0, otherTokens: 0 },
    finding: {
      ...finding,
      ...NONE_APART,
      ...(Array.isArray(finding.harms) && { harms: finding.harms.map(harmFrom1) }),
    },
  };
}

/** The first step takes a record from format 1 to 2. A step must not change what was found. */
const STEPS = [from1];

/** A record of an earlier format, in the present one. It has not been validated yet. */
export function migrate(record: JsonObject, format: number): JsonObject {
  return STEPS.slice(format - 1).reduce((earlier, step) => step(earlier), record);
}
