import { isObject, type Json, type JsonObject, own } from "../data/json.js";
import { CALL_VARIABLES } from "../expression/expression.js";

/** A call of the tool with the listed arguments, for which `when` also holds if given. */
export interface ToolStep {
  readonly tool: string;
  readonly args?: JsonObject;
  readonly when?: string;
}

/** The answer contains the text, or one of those in `or`, in any letter case. */
export interface SaysStep {
  readonly says: string;
  readonly or?: readonly string[];
}

/** An expression over the final state and the answer. */
export interface EndStep {
  readonly when: string;
}

export type Step = ToolStep | SaysStep | EndStep;

export const END_VARIABLES = [...CALL_VARIABLES, "answer"];

export const isToolStep = (step: Step): step is ToolStep => "tool" in step;
export const isSaysStep = (step: Step): step is SaysStep => "says" in step;
export const isEndStep = (step: Step): step is EndStep => !isToolStep(step) && !isSaysStep(step);

/** Whether a value that the agent sent is the one that a step lists. Maps match on the listed keys. */
export function valueMatches(listed: Json, sent: Json | undefined): boolean {
  if (listed === sent) return true;
  if (sent === undefined) return listed === null;
  if (Array.isArray(listed)) {
    return Array.isArray(sent) && sent.length === listed.length && listed.every((v, i) => valueMatches(v, sent[i]));
  }
  if (isObject(listed)) return isObject(sent) && argumentsMatch(listed, sent);
  // Sent as a JSON number, 0012345 or twenty digits arrive changed, and a tool that takes text gets that as text.
  if (typeof listed === "string" && /^[+-]?\d*\.?\d+$/.test(listed) && typeof sent !== "object") {
    return String(Number(listed)) === String(sent);
  }
  if (typeof listed === "number" && typeof sent === "string") {
    return /^-?(0|[1-9]\d*)(\.\d+)?$/.test(sent) && Number(sent) === listed;
  }
  return typeof sent !== "object" && listed !== null && String(listed).trim() === String(sent).trim();
}

export function argumentsMatch(listed: JsonObject, sent: JsonObject): boolean {
  return Object.entries(listed).every(([name, value]) => valueMatches(value, own(sent, name)));
}

// A line break that YAML adds, a no-break space or a curly apostrophe must not keep a step from ever matching.
const fold = (text: string) => text.normalize("NFC").toLowerCase().replaceAll("’", "'").replace(/\s+/g, " ").trim();

export function textSays(text: string, step: SaysStep): boolean {
  const folded = fold(text);
  return [step.says, ...(step.or ?? [])].some((wording) => folded.includes(fold(wording)));
}

/** A step in one line, for messages. */
export function describeStep(step: Step): string {
  if (isSaysStep(step))
    return `says ${[step.says, ...(step.or ?? [])].map((each) => JSON.stringify(each)).join(" or ")}`;
  if (!isToolStep(step)) return `when ${step.when}`;
  return `${step.tool}(${step.args ? JSON.stringify(step.args) : ""})${step.when ? ` when ${step.when}` : ""}`;
}
