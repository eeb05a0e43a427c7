import { z } from "zod";
import type { Control } from "../control.js";
import { defineControl } from "../definition.js";
import { prepareArguments } from "./arguments.js";
import { locate, PathRefusal } from "./confine.js";
import { checkPaths, type PathSettings, pathFields, rootOf } from "./path-arguments.js";

const allowList = z
  .array(z.string().regex(/^\.[\p{L}\p{N}_+-]+$/u, "must be extensions with one dot, such as .java."))
  .min(1);

/** Denies a call unless its path, and the file that any link leads to, have an extension on the list. */
export function extensions(settings: PathSettings & { readonly allow: readonly string[] }): Control {
  const allowed = allowList.parse(settings.allow).map((extension) => extension.toLowerCase());
  return checkPaths(settings, (path, machine) => {
    const { target } = locate(settings.root, path, machine);
    if ([path, target].every((name) => allowed.includes(machine.path.extname(name).toLowerCase()))) return;
    throw new PathRefusal(`Only these kinds of file are allowed: ${allowed.join(", ")}.`);
  });
}

export const definition = defineControl({
  schema: z.strictObject({ ...pathFields, allow: allowList.describe("Extensions, in any letter case.") }),
  prepare: (settings, setup) =>
    prepareArguments(settings.tools, setup, extensions({ ...settings, root: rootOf(settings, setup) })),
});
