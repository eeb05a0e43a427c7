import type { z } from "zod";
import { suggest } from "../data/text.js";
import { type Path, type Place, throwAll } from "./place.js";

type Issue = z.core.$ZodIssue;

const KINDS: Record<string, string> = {
  array: "a list",
  object: "a map",
  record: "a map",
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
};

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "unrecognized_keys") {
    const valid = Object.keys((issue.inst as z.ZodObject).shape);
    return issue.keys.map((key) => `Unknown key "${key}". ${suggest(key, valid)}`).join("\0");
  }
  if (issue.input === undefined) return "is missing.";
  if (issue.code === "invalid_value") {
    return `cannot be ${JSON.stringify(issue.input)}. ${suggest(String(issue.input), issue.values.map(String))}`;
  }
  if (issue.code === "invalid_type") {
    return issue.input === null ? "has no value." : `must be ${KINDS[issue.expected] ?? issue.expected}.`;
  }
  return issue.code === "too_small" && issue.origin === "array" ? "must not be empty." : undefined;
}

function isWrongKind(issue: Issue): boolean {
  if (issue.path.length > 0) return false;
  if (issue.code === "invalid_union") return issue.errors.every((branch) => branch.some(isWrongKind));
  return issue.code === "invalid_type";
}

function explain(issue: Issue, parent: Path): { path: Path; message: string; isTypo?: boolean }[] {
  const path = [...parent, ...(issue.path as Path)];
  if (issue.code === "unrecognized_keys") {
    const messages = issue.message.split("\0");
    return issue.keys.map((key, index) => ({ path: [...path, key], message: messages[index] ?? "", isTypo: true }));
  }
  if (issue.code === "invalid_union") {
    // The form that the writer meant is the one of the right kind.
    const meant = issue.errors.find((branch) => !branch.some(isWrongKind));
    const branch = meant ?? (issue.message.startsWith("Invalid") ? issue.errors[0] : undefined);
    if (branch) return branch.flatMap((inner) => explain(inner, path));
  }
  const key = path.findLast((step) => typeof step === "string");
  const isSentence = /^[A-Z]/.test(issue.message);
  return [{ path, message: `${key === undefined ? "This" : `"${key}"`}${isSentence ? ":" : ""} ${issue.message}` }];
}

/** The value as the schema reads it, or an InputError with the line of each problem. */
export function validate<T extends z.ZodType>(schema: T, value: unknown, place: Place): z.output<T> {
  const result = schema.safeParse(value, { error: wording });
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap((issue) => explain(issue, []));
  // A misspelt key also makes the real one go missing; the typo is the cause.
  const typos = problems.filter(({ isTypo }) => isTypo);
  throwAll((typos.length > 0 ? typos : problems).map(({ path, message }) => ({ place: place.at(...path), message })));
  throw place.error("This is not valid.");
}
