import type { ControlRegistry } from "../definition.js";

export const WORKSPACE_CONTROLS: ControlRegistry = {
  paths: () => import("./paths.js"),
  extensions: () => import("./extensions.js"),
  tools: () => import("./tools.js"),
  hosts: () => import("./hosts.js"),
  commands: () => import("./commands.js"),
  loops: () => import("./loops.js"),
  audit: () => import("./audit.js"),
};
