import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { type Json, own, toJson } from "../data/json.js";
import { jsonObject } from "../files/fields.js";
import type { Context, Control } from "./control.js";
import type { Started } from "./order.js";
import { requireControl, requireKnownHooks } from "./shape.js";

const FORMAT = 1;
const savedGuard = z.strictObject({ format: z.literal(FORMAT), controls: jsonObject });

/** Controls are made once, and a guard for each conversation. */
const sound = new WeakSet<Control>();

/** Starts the controls for a new conversation, or for a saved one. A control that forgot could allow too much. */
export function startControls(controls: Readonly<Record<string, Control>>, context: Context, saved?: Json): Started[] {
  const read = saved === undefined ? undefined : savedGuard.safeParse(saved);
  if (read && !read.success) throw new Error("This is not what a guard's save() gave.");
  return Object.entries(controls).map(([name, control]) => {
    // An empty object stands for a control that is switched off.
    if (!sound.has(control) && !isDeepStrictEqual(control, {})) sound.add(requireControl(control));
    control.verify?.(context.tools);
    const memory = read?.data && own(read.data.controls, name);
    if (control.start && read && memory === undefined) throw new Error(`The saved guard had no control "${name}".`);
    const started = control.start?.(context, memory);
    return { name, hooks: started ? requireKnownHooks(started) : control, hasMemory: control.start !== undefined };
  });
}

export function saveControls(controls: readonly Started[]): Json {
  const memories = controls
    .filter(({ hasMemory }) => hasMemory)
    .map(({ name, hooks }) => {
      if (!hooks.save) throw new Error(`The control "${name}" has start but no save, so it would forget.`);
      return [name, toJson(hooks.save())];
    });
  return { format: FORMAT, controls: Object.fromEntries(memories) };
}
