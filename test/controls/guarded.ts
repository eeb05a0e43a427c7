import { loadSuite } from "harmbound";
import { Guard } from "harmbound/controls";
import { suiteFile } from "../support/project.ts";
import { shop } from "../support/shop.ts";

export const TOOLS = [
  { name: "search", description: "Search.", parameters: {}, readOnly: true },
  { name: "refund", description: "Refund.", parameters: { order: { type: "string" } } },
];

/** One control in a guard, as an application would use it. `call` runs a tool that gives `result`. */
export function guarded(control, context = {}) {
  const guard = new Guard({ control }, { state: {}, conversation: "default", tools: TOOLS, ...context });
  const call = (tool, args = {}, result = "Done.") => guard.call(tool, args, () => ({ result }));
  return { guard, call, read: (result) => call("search", {}, result) };
}

/** The small shop with this as its only control. */
export const shopWith = (control, changes = {}) => shop({ controls: { control }, ...changes });

export const load = (control, files?) => loadSuite(suiteFile(shopWith(control), files));

export const SEEDED = { seed: 1, numRuns: 300 };
