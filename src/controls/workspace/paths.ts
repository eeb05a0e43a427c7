import { z } from "zod";
import type { Control } from "../control.js";
import { defineControl } from "../definition.js";
import { prepareArguments } from "./arguments.js";
import { confinePath } from "./confine.js";
import { checkPaths, type PathSettings, pathFields, rootOf } from "./path-arguments.js";

/** Denies a call whose path leads out of `root`. A path that is allowed reaches the tool as it was written. */
export function paths(settings: PathSettings): Control {
  return checkPaths(settings, (path, machine) => confinePath(settings.root, path, machine));
}

export const definition = defineControl({
  schema: z.strictObject(pathFields),
  prepare: (settings, setup) =>
    prepareArguments(settings.tools, setup, paths({ ...settings, root: rootOf(settings, setup) })),
});
