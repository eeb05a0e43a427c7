// A run through the library, as a user's own script would start it. Arguments: suite, folder.
import { runSuite } from "harmbound";

const { verdict } = await runSuite(process.argv[2], { out: process.argv[3], concurrency: 64 });
process.exitCode = verdict === "PASS" ? 0 : 1;
