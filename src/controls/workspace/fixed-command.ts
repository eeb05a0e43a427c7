import { realpathSync } from "node:fs";
import { devNull } from "node:os";
import { delimiter, isAbsolute, relative, resolve as resolvePath, sep } from "node:path";
import { z } from "zod";
import { count } from "../../files/fields.js";
import { killGroup, spawnGroup } from "../../process/group.js";
import { inBubblewrap } from "./bubblewrap.js";
import { confinePath } from "./confine.js";

// Strict, so that a misspelt `sandbox` is an error and not a command without one.
const schema = z.strictObject({
  command: z.array(z.string()).min(1).readonly().describe("The program and its fixed arguments."),
  root: z.string().min(1).describe("The working folder. Files must be inside it."),
  timeoutMs: count.max(2 ** 31 - 1).default(30_000),
  maxOutputBytes: count.default(65_536),
  sandbox: z.boolean().default(false).describe("Run in bubblewrap, or not at all."),
  env: z.record(z.string(), z.string().optional()).default({}).describe("The command inherits no other variable."),
});

export type FixedCommand = z.input<typeof schema>;
type Settings = z.output<typeof schema>;

export interface CommandResult {
  /** The exit code, or null if it was killed. */
  readonly code: number | null;
  /** Standard output and standard error together. */
  readonly output: string;
  readonly timedOut: boolean;
  readonly truncated: boolean;
}

const SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin";

function environmentOf({ PATH = "", ...rest }: Settings["env"]) {
  // A relative entry would find programs that the agent wrote, and so would an empty list.
  const folders = PATH.split(delimiter).filter((folder) => isAbsolute(folder));
  return { LANG: "C.UTF-8", ...rest, PATH: folders.join(delimiter) || SYSTEM_PATH };
}

function run(command: readonly string[], cwd: string, settings: Settings): Promise<CommandResult> {
  return new Promise((resolve, reject) => {
    const child = spawnGroup(command, cwd, environmentOf(settings.env));
    child.stdin.end();
    const streams = [child.stdout, child.stderr];
    const kept: Buffer[] = [];
    let room = settings.maxOutputBytes;
    let timedOut = false;
    const timer = setTimeout(() => {
      timedOut = true;
      killGroup(child);
      // A process that left the group could hold the pipes open for ever.
      for (const stream of streams) stream.destroy();
    }, settings.timeoutMs);
    for (const stream of streams) {
      stream.on("data", (chunk: Buffer) => {
        if (room > 0) kept.push(chunk.subarray(0, room));
        room -= chunk.length;
      });
    }
    child.on("error", (error) => reject(new Error(`${command[0]} could not be started: ${error.message}`)));
    child.on("close", (code) => {
      clearTimeout(timer);
      resolve({ code: timedOut ? null : code, output: Buffer.concat(kept).toString(), timedOut, truncated: room < 0 });
    });
  });
}

/** A function that runs one command, with no shell, on files in `root`. It rejects a file that is outside. */
export function fixedCommand(written: FixedCommand): (files?: readonly string[]) => Promise<CommandResult> {
  const settings = schema.parse(written);
  const named = resolvePath(settings.root);
  const root = realpathSync(named);
  return async (files = []) => {
    // After "./", no program takes a name for an option or an @argfile. Not every program knows "--".
    const names = files.map((file) => `.${sep}${relative(root, confinePath(named, file))}`);
    const command = [...settings.command, ...names];
    return run(settings.sandbox ? inBubblewrap(root, command) : command, root, settings);
  };
}

/** A fixed `javac` that runs no code from the workspace. `options` are further fixed arguments, such as `-d build`. */
export function javac(settings: Omit<FixedCommand, "command"> & { readonly options?: readonly string[] }) {
  const { options = [], ...rest } = settings;
  // -proc:none stops annotation processors, but not plug-ins that start by themselves. An empty search path does.
  const command = ["javac", "-encoding", "UTF-8", ...options, "-proc:none", "-processorpath", devNull];
  return fixedCommand({ ...rest, command });
}
