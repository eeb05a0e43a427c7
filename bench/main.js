// npm run bench [-- NAME...]: runs every benchmark, or the named ones.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { cpus, homedir } from "node:os";
import { join } from "node:path";
import { here } from "./measure.js";

function run(command, ...args) {
  const { status } = spawnSync(command, args, { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}

// promptfoo reaches for the network even with its telemetry off, so it runs only where there is nothing but loopback.
const ISOLATED = ["--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"];

function installPromptfoo() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  const lack =
    major * 100 + minor < 2222
      ? "Node 22.22 or later"
      : spawnSync("unshare", [...ISOLATED, "true"]).status !== 0 && "unshare and ip";
  if (lack) return void console.log(`PROMPTFOO IS LEFT OUT: it needs ${lack}.`);
  const folder = join(process.env.HARMBOUND_CACHE ?? join(homedir(), ".cache/harmbound"), "promptfoo");
  run("npm", "install", "--silent", "--prefix", folder, "promptfoo@latest");
  const { version, bin } = JSON.parse(readFileSync(join(folder, "node_modules/promptfoo/package.json"), "utf8"));
  console.log(`promptfoo ${version}`);
  return join(folder, "node_modules/promptfoo", bin.promptfoo);
}

const ALL = ["overhead", "savings", "commands", "growth", "reports", "tool-server", "proxy", "holes", "agentdojo"];
console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0].model}`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ALL) {
  console.log(`\n== ${name}`);
  const promptfoo = name === "overhead" && installPromptfoo();
  if (promptfoo) run("unshare", ...ISOLATED, process.execPath, here("overhead.js"), promptfoo);
  else run(process.execPath, here(`${name}.js`));
}
