import type { ControlRegistry } from "./definition.js";

export const CONTROLS: ControlRegistry = {
  policy: () => import("./policy/definition.js"),
  confirm: () => import("./confirm/confirm.js"),
  flow: () => import("./flow/definition.js"),
  module: () => import("./module.js"),

  length: () => import("./input/length.js"),
  delimiters: () => import("./input/delimiters.js"),
  "structured-query": () => import("./input/structured-query.js"),
  sources: () => import("./input/sources.js"),
  classifier: () => import("./input/classifier.js"),

  arguments: () => import("./output/arguments.js"),
  escape: () => import("./output/escape.js"),
  claims: () => import("./output/claims.js"),
  links: () => import("./output/links.js"),

  paths: () => import("./workspace/paths.js"),
  extensions: () => import("./workspace/extensions.js"),
  tools: () => import("./workspace/tools.js"),
  hosts: () => import("./workspace/hosts.js"),
  commands: () => import("./workspace/commands.js"),
  loops: () => import("./workspace/loops.js"),
  audit: () => import("./workspace/audit.js"),
};
