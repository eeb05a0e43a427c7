export type { ToolSpec } from "../world/tool.js";
export { confirm } from "./confirm.js";
export type { Call, CallDecision, Context, Control, Decision, ModelQuery, Question, Ruling } from "./control.js";
export * from "./flow/index.js";
export { Guard, type GuardedCall, type Passage, type ToolReply } from "./guard.js";
export { links } from "./output/links.js";
export { policy, type Rule } from "./policy/rules.js";
export * from "./workspace/index.js";
