import type { ControlRegistry } from "./definition.js";

export const CONTROLS: ControlRegistry = {
  policy: () => import("./policy/definition.js"),
  confirm: () => import("./confirm.js"),
  links: () => import("./output/links.js"),
};
