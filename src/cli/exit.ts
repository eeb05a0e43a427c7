import { visible } from "../data/text.js";
import { InputError } from "../files/place.js";

/** Every command's action ends by setting `process.exitCode` to one of these. */
export const EXIT = { PASS: 0, FAIL: 1, USAGE: 2, INCONCLUSIVE: 3 } as const;

/** Prints the error, and gives the exit code for it. A crash is INCONCLUSIVE, never a FAIL or a PASS. */
export function explainError(error: unknown): number {
  const isSystem = error instanceof Error && "syscall" in error;
  const isExpected = error instanceof InputError || isSystem || (error as Error | undefined)?.name === "StorageError";
  const text = isExpected ? (error as Error).message : ((error as Error | undefined)?.stack ?? String(error));
  process.stderr.write(`${visible(text)}\n`);
  return error instanceof InputError || (isSystem && error.message.startsWith("ENOSPC") === false)
    ? EXIT.USAGE
    : EXIT.INCONCLUSIVE;
}

/** A user's module may hold the process open, so it is ended once the output is out. */
export function exitWhenFlushed(code: number): void {
  process.stdout.write("", () => process.stderr.write("", () => process.exit(code)));
}
