import { realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Guard } from "harmbound/controls";
import { folder } from "./project.ts";

const string = { type: "string" };
const TOOLS = [
  { name: "read", description: "Read.", parameters: { path: {} }, optional: ["path"], readOnly: true },
  { name: "write", description: "Write.", parameters: { path: string, content: string }, optional: ["content"] },
  { name: "fetch", description: "Fetch.", parameters: { url: string } },
];

/** A guard with these controls over tools that do nothing. `ran` lists the arguments that reached them. */
export function guarded(controls, state = {}) {
  const guard = new Guard(controls, { state, conversation: "default", tools: TOOLS });
  const ran = [];
  const call = (tool, args) => guard.call(tool, args, (allowed) => ({ result: ran.push(allowed) }));
  return { guard, ran, call, outcome: async (tool, args) => (await call(tool, args)).outcome };
}

/** A real folder `base` with the workspace `app` in it, and the same links as a simulated machine's state. */
export function tree() {
  const files = ["app/a.txt", "app/run.sh", "app/src/deep/b.txt", "app-old/a.txt", "out/a.txt"];
  const base = realpathSync(folder(Object.fromEntries(files.map((name) => [name, name]))));
  const targets = {
    "app/inner": "src/deep",
    "app/alias.txt": "a.txt",
    "app/planned.txt": "src/new.txt",
    "app/script.txt": "run.sh",
    "app/exit": "../out",
    "app/chain": "exit",
    "app/src/up": "../..",
    "app/secret.txt": join(base, "out/a.txt"),
    "app/dangling.txt": "../out/new.txt",
    "app/nowhere": "../missing",
    "app/loop": "loop",
    shortcut: "app",
  };
  const links = Object.fromEntries(Object.entries(targets).map(([name, target]) => [join(base, name), target]));
  for (const [link, target] of Object.entries(links)) symlinkSync(target, link);
  return { base, root: join(base, "app"), links };
}
