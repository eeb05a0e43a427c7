import { z } from "zod";
import { messageOf, suggest } from "../data/text.js";
import { jsonObject, text } from "../files/fields.js";
import type { Control } from "./control.js";
import { defineControl } from "./definition.js";
import { inTime, serviceFields } from "./service.js";

const DECIDING = ["prompt", "call", "result", "answer", "observe"] as const;
const HOOKS = ["start", "system", "tools", ...DECIDING] as const;
const PHASES = ["rewrite", "check", "ask"];

/** The value as a control. A misspelt hook would never be called, and the arm would be unguarded. */
function checked(value: unknown): Control {
  if (typeof value !== "object" || value === null) throw new Error("A control is an object with hooks, such as call.");
  const control = value as Control;
  // An instance of a class has fields of its own.
  const isPlain = [Object.prototype, null].includes(Object.getPrototypeOf(value));
  const known = [...HOOKS, "phase"];
  const stray = isPlain ? Object.keys(value).find((key) => !known.includes(key)) : undefined;
  if (stray) throw new Error(`Unknown hook "${stray}". ${suggest(stray, known)}`);
  const hooks = HOOKS.filter((name) => control[name] !== undefined);
  if (hooks.length === 0) throw new Error(`The control has no hook. Give it one of: ${HOOKS.join(", ")}.`);
  const broken = hooks.find((name) => typeof control[name] !== "function");
  if (broken) throw new Error(`The hook "${broken}" must be a function.`);
  if (control.start && hooks.length > 1) throw new Error('Hooks beside "start" are never called. Return them from it.');
  if (control.phase !== undefined && !PHASES.includes(control.phase)) {
    throw new Error(`Unknown phase "${control.phase}". ${suggest(String(control.phase), PHASES)}`);
  }
  return control;
}

/** The same hooks, each of which fails if it does not decide in time. */
function withDeadline(control: Control, timeout?: number): Control {
  const timed = DECIDING.filter((name) => control[name]).map((name) => [
    name,
    (...args: unknown[]) => inTime(Reflect.apply(control[name] as () => unknown, control, args), timeout),
  ]);
  const { phase, system, tools } = control;
  return { phase, system: system?.bind(control), tools: tools?.bind(control), ...Object.fromEntries(timed) };
}

export const definition = defineControl({
  schema: z.strictObject({
    module: text.describe("A file whose default export is a control, or a function that makes one."),
    options: jsonObject.optional().describe("Passed to that function."),
    timeout: serviceFields.timeout,
  }),
  async prepare({ module, options, timeout = 600_000 }, setup) {
    const exported = await setup.importModule(module, ["module"]);
    const isMaker = typeof exported === "function";
    if (options && !isMaker) throw setup.place.at("options").error(`${module} exports no function to take options.`);
    try {
      const control = checked(isMaker ? await exported(options ?? {}) : exported);
      const start: Control["start"] = (context) =>
        withDeadline(control.start ? checked(control.start(context)) : control, timeout);
      return { start: () => ({ start }) };
    } catch (error) {
      throw setup.place.at("module").error(`${module}: ${messageOf(error)}`);
    }
  },
});
