// Node takes longer to find and read hundreds of small modules than a small run takes to do its work, so they are joined.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "rolldown";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

/** `devDependencies` are bundled, and so is zod, which users install only for our types and the MCP libraries. */
const external = Object.keys(dependencies).flatMap((name) => (name === "zod" ? [] : new RegExp(`^${name}(/|$)`)));

/** Ships the licence of each library whose code is in the bundle. */
const licences = {
  name: "licences",
  generateBundle(_options, bundle) {
    const modules = Object.values(bundle).flatMap(({ moduleIds = [] }) => moduleIds);
    const folders = new Set(modules.flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []));
    const notices = [...folders].sort().map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
      return [`== ${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))];
    });
    this.emitFile({ type: "asset", fileName: "third-party-licences.txt", source: notices.flat().join("\n\n") });
  },
};

/**
 * Modules that are loaded together, with all that they import and no earlier line took. Left alone, the bundler makes a
 * file for each mix of importers, and a run loads over a hundred.
 */
const TOGETHER = {
  basics: ["data/text", "files/place", "network/secrets", "scaffold/write-suite"],
  statistics: ["statistics/index"],
  schemas: ["files/fields", "files/validate", "files/read", "failure/failure", "data/digest", "network/usage"],
  services: ["network/services", "model/query", "data/memo", "world/tool"],
  controls: ["controls/guard", "controls/tool-filter", "controls/definition", "controls/flow/protocol"],
  checks: ["expression/expression", "expression/template", "controls/input/delimiters", "controls/output/arguments"],
  log: ["log/reader"],
  summary: ["summary/summary", "compare/compare-runs", "reports/content", "reports/terminal", "reports/markdown"],
  reports: ["reports/report-run", "reports/junit", "reports/csv", "reports/html/report"],
  suite: ["suite/load", "check/check"],
  run: ["run/run-suite"],
  endpoint: ["model/endpoint", "model/speaking", "model/valid-function", "agents/model/loop"],
};

const groups = Object.entries(TOGETHER).map(([name, modules]) => ({
  name,
  test: (id) => modules.includes(/src\/(.+)\.tsx?$/.exec(id.replaceAll("\\", "/"))?.[1]),
}));

export default defineConfig([
  {
    // One build for all entries, so that the CLI and a user's module that imports harmbound share their classes.
    input: {
      index: "src/index.ts",
      "controls/index": "src/controls/index.ts",
      "statistics/index": "src/statistics/index.ts",
      "cli/main": "src/cli/main.ts",
      "suite/json-schema": "src/suite/json-schema.ts",
      "chunks/module-worker": "src/agents/own/module-worker.ts",
    },
    platform: "node",
    external,
    plugins: [licences],
    transform: { target: "node20.19" },
    output: { dir: "dist", chunkFileNames: "chunks/[name]-[hash].js", cleanDir: true, codeSplitting: { groups } },
  },
  {
    input: "src/reports/html/browser/navigation.ts",
    output: { file: "dist/chunks/browser.js", comments: false },
  },
]);
