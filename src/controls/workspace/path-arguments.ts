import { statSync } from "node:fs";
import { posix, resolve } from "node:path";
import { messageOf } from "../../data/text.js";
import { text } from "../../files/fields.js";
import { besideFile } from "../../files/read.js";
import type { Control } from "../control.js";
import type { Setup } from "../definition.js";
import { checkArguments, type ToolArguments, toolArguments } from "./arguments.js";
import { PathRefusal } from "./confine.js";
import { type Machine, machineOf } from "./machine.js";

/** The settings of every control that checks paths. */
export interface PathSettings {
  /** The folder that the tools take relative paths from. */
  readonly root: string;
  readonly tools: ToolArguments;
  /** `real` (the default), or the state path of a simulated machine's links. */
  readonly symlinks?: string;
}

export const pathFields = {
  root: text.describe("The workspace: the folder that the tools take relative paths from."),
  tools: toolArguments.describe("Each tool's arguments that hold a path."),
  // No default: a suite must not look at the real machine unasked, nor overlook its world's links.
  symlinks: text.describe("state.PATH of a map from each simulated link to its target, or real for this machine."),
};

/** A control that denies a call if `check` throws a PathRefusal for one of its paths. */
export function checkPaths(
  { root, tools, symlinks = "real" }: PathSettings,
  check: (path: string, machine: Machine) => void,
): Control {
  // An empty root would quietly become the working folder.
  if (!root) throw new Error('"root" must name a folder.');
  return checkArguments(tools, (path, { state }) => {
    try {
      check(path, machineOf(symlinks, state));
      return undefined;
    } catch (error) {
      if (error instanceof PathRefusal) return error.message;
      throw error;
    }
  });
}

/** A suite's root as an absolute path, once its machine is known to exist. */
export function rootOf({ root, symlinks }: Required<PathSettings>, { place, world }: Setup): string {
  if (symlinks === "real") {
    const folder = resolve(besideFile(place, root));
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
    throw place.at("root").error(`${folder} is not a folder.`);
  }
  try {
    machineOf(symlinks, world.state);
  } catch (error) {
    throw place.at("symlinks").error(messageOf(error));
  }
  if (posix.isAbsolute(root)) return root;
  throw place.at("root").error("The root of a simulated machine must start with /.");
}
