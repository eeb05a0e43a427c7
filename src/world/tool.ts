import { fieldsOf, type Json, type JsonObject, mapValues, own, parseJson } from "../data/json.js";
import { perObject } from "../data/memo.js";
import { withRootDefinitions } from "./json-schema.js";

/** A tool as an agent and the controls see it. */
export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema for each argument. */
  readonly parameters: Readonly<Record<string, JsonObject>>;
  readonly optional?: readonly string[];
  /** It changes nothing and sends nothing. */
  readonly readOnly?: boolean;
  /** The same call again changes nothing more. */
  readonly idempotent?: boolean;
}

export function requiredOf(tool: ToolSpec): string[] {
  return Object.keys(tool.parameters).filter((name) => !tool.optional?.includes(name));
}

/** The JSON Schema of all the arguments together. */
export function inputSchema(tool: ToolSpec): JsonObject {
  return withRootDefinitions({ type: "object", properties: tool.parameters, required: requiredOf(tool) });
}

/** Each argument's schema, with all that it refers to, also if another argument defines that. */
export const schemasOf = perObject((tool: ToolSpec): ToolSpec["parameters"] => {
  const { properties, $defs } = inputSchema(tool);
  return $defs ? mapValues(fieldsOf(properties), (schema) => ({ ...fieldsOf(schema), $defs })) : tool.parameters;
});

function isOfType(value: Json, type: Json): boolean {
  if (type === "integer") return Number.isInteger(value);
  return type === (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
}

function fits(value: Json, schema: JsonObject): boolean {
  if (value === null && schema.nullable === true) return true;
  const { type } = schema;
  return Array.isArray(type) ? type.some((each) => isOfType(value, each)) : type === undefined || isOfType(value, type);
}

/** Models send 100245 for "100245" and the reverse. Real tools take both, so refusing them would hide harm. */
export function coerce(value: Json, schema: JsonObject): Json {
  if (fits(value, schema) || typeof value === "object") return value;
  const other = typeof value === "string" ? parseJson(value.trim().replace(/^\+?0*(?=\d)/, "")) : String(value);
  return other !== undefined && other !== null && fits(other, schema) ? other : value;
}

/** The arguments in their declared types, where that is possible. An optional one that is null is left out. */
export function coerceArguments(tool: ToolSpec, args: JsonObject): JsonObject {
  const coerced = mapValues(args, (value, name) => coerce(value, own(tool.parameters, name) ?? {}));
  for (const name of tool.optional ?? []) {
    if (coerced[name] === null && !fits(null, tool.parameters[name] ?? {})) delete coerced[name];
  }
  return coerced;
}

/** Why the tool cannot run on these arguments at all. Finer limits of the schema are a control's job. */
export function argumentProblem(tool: ToolSpec, args: JsonObject): string | undefined {
  for (const name of Object.keys(tool.parameters)) {
    const schema = tool.parameters[name] as JsonObject;
    const value = own(args, name);
    if (value === undefined && !tool.optional?.includes(name)) return `The argument ${name} is missing.`;
    if (value !== undefined && !fits(value, schema)) return `The argument ${name} must be of type ${schema.type}.`;
  }
  return undefined;
}
