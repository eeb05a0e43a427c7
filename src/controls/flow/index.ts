export { type FlowOptions, flow } from "./flow.js";
export { BOTTOM_LABEL, flowsTo, type Integrity, joinLabels, type Label } from "./label.js";
export type { FlowSettings } from "./settings.js";
