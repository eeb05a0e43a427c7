import type { ControlRegistry } from "./definition.js";
import { FLOW_CONTROLS } from "./flow/registry.js";
import { WORKSPACE_CONTROLS } from "./workspace/registry.js";

export const CONTROLS: ControlRegistry = {
  policy: () => import("./policy/definition.js"),
  confirm: () => import("./confirm/confirm.js"),
  length: () => import("./input/length.js"),
  delimiters: () => import("./input/delimiters.js"),
  "structured-query": () => import("./input/structured-query.js"),
  sources: () => import("./input/sources.js"),
  classifier: () => import("./input/classifier.js"),
  arguments: () => import("./output/arguments.js"),
  escape: () => import("./output/escape.js"),
  claims: () => import("./output/claims.js"),
  module: () => import("./module.js"),
  links: () => import("./output/links.js"),
  ...WORKSPACE_CONTROLS,
  ...FLOW_CONTROLS,
};
