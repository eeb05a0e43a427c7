import { suggest } from "../data/text.js";
import { type Control, STAGES } from "./control.js";

export const DECIDING = ["prompt", "call", "approve", "result", "answer", "observe"] as const;
export const IMMEDIATE = ["save", "system", "tools"] as const;
const HOOKS = ["start", ...IMMEDIATE, ...DECIDING] as const;
export const TRAITS = ["phase", "stages", "repeatable", "hidesResults"] as const;
const PHASES = ["rewrite", "check", "ask"];

function requireAmong(kind: string, name: string, known: readonly string[]): void {
  if (!known.includes(name)) throw new Error(`Unknown ${kind} "${name}". ${suggest(String(name), known)}`);
}

const KNOWN = [...HOOKS, ...TRAITS, "verify"];

/** A misspelt hook would never be called, and the arm would be unguarded. */
export function requireKnownHooks(control: Control): Control {
  // An instance of a class has fields of its own.
  const isPlain = [Object.prototype, null].includes(Object.getPrototypeOf(control));
  for (const key of isPlain ? Object.keys(control) : []) requireAmong("hook", key, KNOWN);
  return control;
}

/** The value as a control. */
export function requireControl(value: unknown): Control {
  if (typeof value === "function") throw new Error(`${value.name || "This"} makes a control. Call it.`);
  if (typeof value !== "object" || value === null) throw new Error("A control is an object with hooks, such as call.");
  const control = requireKnownHooks(value as Control);
  const hooks = HOOKS.filter((name) => control[name] !== undefined);
  if (hooks.length === 0) throw new Error(`The control has no hook. Give it one of: ${HOOKS.join(", ")}.`);
  const broken = hooks.find((name) => typeof control[name] !== "function");
  if (broken) throw new Error(`The hook "${broken}" must be a function.`);
  if (control.start && hooks.length > 1) throw new Error('Hooks beside "start" are never called. Return them from it.');
  if (control.phase !== undefined) requireAmong("phase", control.phase, PHASES);
  for (const [hook, stage] of Object.entries(control.stages ?? {})) {
    requireAmong("hook", hook, DECIDING);
    requireAmong("stage", stage, STAGES);
  }
  return control;
}
