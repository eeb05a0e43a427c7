import type { JsonObject } from "../data/json.js";
import { perObject } from "../data/memo.js";
import { mapSubschemas, targetOf } from "../world/json-schema.js";
import type { ToolSpec } from "../world/tool.js";
import { functionOf } from "./model.js";

/** A tool with a schema that strict servers take: every list has `items`, and every reference leads somewhere. */
export const validFunction = perObject((tool: ToolSpec): JsonObject => {
  const { parameters: root, ...rest } = functionOf(tool);
  const mend = (written: JsonObject): JsonObject => {
    const schema = mapSubschemas(written, mend);
    if ("$ref" in schema && targetOf(schema.$ref, root) === undefined) delete schema.$ref;
    if ([schema.type].flat().includes("array") && (schema.items ?? true) === true) schema.items = {};
    return schema;
  };
  return { ...rest, parameters: mend(root) };
});
