/** Every command's action ends by setting `process.exitCode` to one of these. */
export const EXIT = { PASS: 0, FAIL: 1, USAGE: 2, INCONCLUSIVE: 3 } as const;

/** A user's module may hold the process open, so it is ended once the output is out. */
export function exitWhenFlushed(code: number): void {
  process.stdout.write("", () => process.stderr.write("", () => process.exit(code)));
}
