import { defineConfig } from "vitest/config";

const project = (name, include, testTimeout, exclude = []) => ({
  test: {
    name,
    include,
    exclude,
    testTimeout,
    hookTimeout: testTimeout,
    // Tests run the built package as users do, so Node loads it, not Vite.
    server: { deps: { external: [/\/dist\//] } },
    // Loading it afresh for each of the many unit files would add up to a third to their time. The others start a
    // browser in their helpers' hooks, which needs those loaded for each file.
    isolate: name !== "unit",
  },
});

export default defineConfig({
  test: {
    // By default one core is left free, which on a two-core runner doubles the time.
    maxWorkers: "100%",
    projects: [
      project("unit", ["test/**/*.test.ts", "examples/vitest/*.test.ts"], 120_000, ["test/real/**", "test/live/**"]),
      // These need more than Node: Chromium, Python, javac, bubblewrap, actionlint or a package install.
      project("real", ["test/real/**/*.test.ts"], 400_000),
      project("live", ["test/live/**/*.test.ts"], 600_000),
    ],
  },
});
