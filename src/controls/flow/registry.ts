import type { ControlRegistry } from "../definition.js";

export const FLOW_CONTROLS: ControlRegistry = {
  flow: () => import("./definition.js"),
};
