import type { ControlRegistry } from "../definition.js";

export const WORKSPACE_CONTROLS: ControlRegistry = {};
