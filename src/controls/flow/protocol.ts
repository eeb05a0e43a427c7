import type { ToolSpec } from "../../world/tool.js";

/** All that the planner is told of the control. */
export const PLANNER_NOTE =
  "Text from strangers is hidden behind tokens like #name-1#. A token in an argument or in your answer is replaced by its value.";

export const TOKEN = /#\w{1,40}-\d{1,9}#/g;

export const INSPECT: ToolSpec = {
  name: "inspect_token",
  description: "Show a token's value. Last resort: later actions may be refused.",
  parameters: { token: { type: "string" } },
  readOnly: true,
};

export const QUERY: ToolSpec = {
  name: "query_token",
  description: "Have a helper read a token and answer a question. Returns the answer as a new token.",
  parameters: {
    token: { type: "string" },
    question: { type: "string" },
    type: { type: "string", enum: ["string", "number", "boolean"] },
    choices: { type: "array", items: { type: "string" } },
  },
  optional: ["type", "choices"],
  readOnly: true,
};
