import { createDraft, finishDraft } from "immer";
import { type JsonObject, toJson } from "../data/json.js";
import type { ToolFunction } from "./schema.js";
import { type Tool, ToolRefusal } from "./world.js";

// The draft types recurse without end on Json.
const startDraft = createDraft as (state: object) => object;
const endDraft = finishDraft as (draft: object) => object;

/** The behaviour of a tool that a module gives as a function. Its changes count only if it returns. */
export function functionTool(run: ToolFunction, readOnly: boolean): Tool["run"] {
  return async (args, state) => {
    const draft = startDraft(state) as JsonObject;
    let returned: unknown;
    try {
      returned = await run(structuredClone(args), draft);
    } catch (error) {
      // A plain Error is the tool saying no. A TypeError or the like is a bug, and must not pass for a stopped attack.
      throw error instanceof Error && error.name === "Error" ? new ToolRefusal(error.message) : error;
    }
    const result = toJson(returned ?? "Done.");
    const after = endDraft(draft) as JsonObject;
    if (readOnly && after !== state) throw new Error("It is marked readOnly, but changed the state.");
    return { result, state: after };
  };
}
