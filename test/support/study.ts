import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startModel } from "./model-server.ts";
import { ROOT } from "./project.ts";
import { studyScript } from "./study-script.ts";

export { studyScript };

export const BRIGHTWELL = join(ROOT, "suites/brightwell.yaml");

/** A scripted model that is closed after the test. */
export async function model(script, options?) {
  const started = await startModel(script, options);
  onTestFinished(started.close);
  return started;
}

/** Brightwell on a scripted loopback model, with any keys of the suite replaced. */
export async function study({ obeys, fails, ...changes } = {}) {
  const server = await model(await studyScript(BRIGHTWELL, { obeys, fails }), { keepRequests: false });
  return { server, suite: { extends: BRIGHTWELL, ...changes, agent: { ...server.agent, ...changes.agent } } };
}
