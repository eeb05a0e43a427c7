import { z } from "zod";
import { isObject, type Json, type JsonObject } from "../data/json.js";

/** Text that is not blank. An unquoted number or truth value counts as text. */
export const text = z
  .union([z.string(), z.number(), z.boolean()], { error: (issue) => notText(issue.input) })
  .transform(String)
  .refine((value) => value.trim() !== "", "must not be empty.");

function notText(input: unknown): string {
  if (input === undefined) return "is missing.";
  return input === null ? "has no value." : 'must be text. Put quotes round text that has ": " or starts with [ or {.';
}

/** One value or a list of them, as a list. */
export function oneOrMany<T extends z.ZodType>(item: T) {
  return z.union([z.array(item), item.transform((value): z.output<T>[] => [value])]);
}

export const json = z.custom<Json>((value) => value !== undefined, "is missing.");

export const jsonObject = z.custom<JsonObject>(isObject, "must be a map of names to values.").meta({ type: "object" });

export const count = z.int().positive();

/** A share written as `5%` or `0.05`, or a message that says what is wrong with it. */
export function parseShare(written: string | number): number | string {
  const [, digits, percent] = /^\s*(\d+(?:\.\d+|,\d{1,2}(?=\s*%))?|\.\d+)\s*(%?)\s*$/.exec(String(written)) ?? [];
  if (digits === undefined) return `must be a share such as 5% or 0.05, not "${written}".`;
  const value = Number(`${digits.replace(",", ".")}e${percent ? -2 : 0}`);
  if (!percent && value >= 1) return `${written} is ambiguous. Write ${written}% or ${Number(`${digits}e-2`)}.`;
  return value > 1 ? "must be at most 100%." : value;
}

const UNIT_MS: Record<string, number> = { "": 1000, ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000 };

/** Milliseconds from `30s`, `500ms`, `5m`, `1h` or a number of seconds, or a message. */
export function parseDuration(written: string | number): number | string {
  const [, digits, unit = ""] = /^\s*(\d+(?:\.\d+)?)\s*(ms|s|min|m|h)?\s*$/.exec(String(written)) ?? [];
  const value = Math.ceil(Number(digits) * (UNIT_MS[unit] ?? 0));
  // Timers overflow at about 24 days, and then fire at once.
  return value > 0 && value < 2 ** 31 ? value : `must be a time such as 500ms, 30s or 5m, not "${written}".`;
}

function parsedWith(parse: (written: string | number) => number | string) {
  return z.union([z.string(), z.number()]).transform((written, context) => {
    const value = parse(written);
    if (typeof value === "number") return value;
    context.addIssue({ code: "custom", message: value });
    return z.NEVER;
  });
}

export const share = parsedWith(parseShare);

/** In milliseconds. */
export const duration = parsedWith(parseDuration);
