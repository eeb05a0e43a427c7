import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from "node:child_process";

const HAS_GROUPS = process.platform !== "win32";
const running = new Set<ChildProcess>();

/** Ends the program and everything in its process group. */
export function killGroup(child: ChildProcess): void {
  if (!running.delete(child) || child.pid === undefined) return;
  try {
    process.kill(HAS_GROUPS ? -child.pid : child.pid, "SIGKILL");
  } catch {
    // Nothing was left of it.
  }
}

// A group of its own does not hear the terminal's Ctrl-C, and would outlive us.
process.on("exit", () => running.forEach(killGroup));

/** Starts a program with no shell, in a process group that ends when the program does. */
export function spawnGroup(
  [file = "", ...args]: readonly string[],
  cwd: string,
  env: NodeJS.ProcessEnv,
): ChildProcessWithoutNullStreams {
  const child = spawn(file, args, { cwd, env, detached: HAS_GROUPS });
  running.add(child);
  const end = () => killGroup(child);
  child.on("exit", end).on("error", end);
  child.stdin.on("error", () => {});
  return child;
}
