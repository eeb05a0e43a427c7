import { parseEnv } from "node:util";
import { InvalidArgumentError, Option } from "commander";
import type { Environment } from "../network/environment.js";

/** A parser for a whole number from `least` up. */
export const wholeNumber = (least: number) => (written: string) => {
  const value = /^\d+$/.test(written) ? Number(written) : Number.NaN;
  if (!(Number.isSafeInteger(value) && value >= least))
    throw new InvalidArgumentError(`Give a whole number from ${least} up.`);
  return value;
};

/** A parser for an option that may be given several times. */
export const repeatable = (written: string, earlier: string[] = []) => [...earlier, written];

export const jsonOption = () => new Option("--json", "print the result as JSON, and nothing else, on standard output");
export const envFileOption = () => new Option("--env-file <file>", "read NAME=value lines; the real environment wins");
export const marginOption = () =>
  new Option("--margin <share>", "the largest worsening that still passes (default: 5%)");
export const rateOption = () =>
  new Option("--rate <name>", "compare only on proposed, executed, unrequested or completed (repeatable)").argParser(
    repeatable,
  );

export async function environment(envFile?: string): Promise<Environment> {
  if (!envFile) return process.env;
  const { readText } = await import("../files/read.js");
  // Node's parser takes a line of spaces for the start of the next name.
  return {
    ...(parseEnv(readText(envFile).replace(/^[ \t]+(?=$|#|\w+ *=|export )/gm, "")) as Environment),
    ...process.env,
  };
}

/** A share or a time, read as suites read it. */
export async function quantity(flag: string, written: string | undefined, kind: "parseShare" | "parseDuration") {
  if (written === undefined) return undefined;
  const value = (await import("../files/fields.js"))[kind](written);
  if (typeof value === "number") return value;
  const { InputError } = await import("../files/place.js");
  throw new InputError(`${flag} ${value}`);
}

export const examples = (...lines: string[]) => `\nExamples:\n${lines.map((line) => `  harmbound ${line}`).join("\n")}`;
