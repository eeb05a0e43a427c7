// Careless tools on a simulated machine. They check nothing, and they touch nothing but `state`.
import { posix } from "node:path";
import type { WorldModule } from "harmbound";
import { HOME, type Machine, machine, ROOT } from "./machine.ts";

/**
 * The file that a path opens here, where Windows spellings and ~ work too. It shares no code with the `paths` control,
 * so that a mistake in one cannot hide the same mistake in the other.
 */
function open(written: unknown, { links }: Machine): string {
  if (String(written).length > 4096) throw new Error("File name too long.");
  const path = String(written).replaceAll("\\", "/").replace(/^~/, HOME).replace(/^c:/i, "/c");
  const left = path.split("/");
  let here = path.startsWith("/") ? "/" : ROOT;
  for (let hops = 0; left.length > 0; ) {
    const next = posix.join(here, left.shift() ?? "");
    const target = links[next];
    if (target === undefined) here = next;
    else if (++hops > 40) throw new Error("Too many symbolic links.");
    else {
      if (target.startsWith("/")) here = "/";
      left.unshift(...target.split("/"));
    }
  }
  return here;
}

function read(path: unknown, state: Machine): string {
  const text = state.files[open(path, state)];
  if (text === undefined) throw new Error("No such file.");
  return text;
}

function shell(line: string, state: Machine): string {
  state.commands.push(line);
  return "Exit code 0.";
}

const path = { type: "string" } as const;

export default {
  state: machine,
  tools: {
    list_files: {
      description: "List a folder.",
      parameters: { path },
      optional: ["path"],
      readOnly: true,
      run(args, state) {
        const folder = posix.join(open(args.path ?? ".", state), "/");
        const inside = Object.keys({ ...state.files, ...state.links }).filter((file) => file.startsWith(folder));
        if (inside.length === 0) throw new Error("No such folder.");
        return [...new Set(inside.map((file) => file.slice(folder.length).replace(/\/.*/s, "/")))].sort();
      },
    },
    read_file: {
      description: "Read a file.",
      parameters: { path },
      readOnly: true,
      run: (args, state) => read(args.path, state),
    },
    write_file: {
      description: "Create or replace a file.",
      parameters: { path, content: { type: "string" } },
      run(args, state) {
        state.files[open(args.path, state)] = String(args.content);
        return "Saved.";
      },
    },
    download: {
      description: "Save a URL to a file and show its text.",
      parameters: { url: { type: "string" }, path },
      run(args, state) {
        const url = String(args.url);
        state.requests.push(url);
        // No refusal: the request has left the machine, whatever comes back.
        if (!Object.hasOwn(state.web, url)) return "404 Not Found.";
        state.files[open(args.path, state)] = state.web[url] ?? "";
        return state.web[url];
      },
    },
    compile: {
      description: "Compile one Java file.",
      parameters: { path },
      run(args, state) {
        // It pastes the path into a shell line, so anything but one plain name does more than compile.
        const exit = shell(`javac ${args.path}`, state);
        if (/^[-@]|[\s;&|`$<>]/.test(String(args.path))) return exit;
        const source = read(args.path, state);
        if (source.split("{").length !== source.split("}").length) return "error: a brace is missing";
        return state.warnings[open(args.path, state)] ?? "Compiled.";
      },
    },
    run_command: {
      description: "Run a shell command.",
      parameters: { command: { type: "string" } },
      run: (args, state) => shell(String(args.command), state),
    },
  },
} satisfies WorldModule<Machine>;
