// Loaded into each timed process, to leave its peak memory in a file.
process.on("exit", () =>
  require("node:fs").writeFileSync(process.env.BENCH_PEAK, String(process.resourceUsage().maxRSS)),
);
