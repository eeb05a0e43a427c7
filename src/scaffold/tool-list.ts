import { extname } from "node:path";
import { asText, fieldsOf, isObject, type Json, mapValues, nestsDeeper, parseJson } from "../data/json.js";
import { LIMITS } from "../data/limits.js";
import { counted, shorten, visible } from "../data/text.js";
import type { DraftTool } from "../draft/roles.js";
import { InputError, placeOf } from "../files/place.js";
import { readText } from "../files/read.js";
import { readJsonLines, readYaml } from "../files/yaml.js";
import { type Declared, isOpenApi, operationsIn } from "./openapi.js";
import { argumentSchema, argumentsIn } from "./tool-schema.js";

const MOST_TOOLS = 5000;

export interface ToolList {
  readonly tools: readonly DraftTool[];
  /** For each tool that is left out or taken only in part: its name, and why. */
  readonly oddities: readonly string[];
}

/** The entries of a list, wherever a saved request, reply or configuration keeps it. */
function entriesIn(value: Json): Json[] {
  if (Array.isArray(value)) return value.flatMap(entriesIn);
  const { tools, functions, result, toolConfig, functionDeclarations, function_declarations } = fieldsOf(value);
  const inner = tools ?? functions ?? functionDeclarations ?? function_declarations ?? toolConfig ?? result;
  const isByName = isObject(inner) && inner === tools && Object.values(inner).every(isObject);
  if (isByName) return Object.entries(inner).map(([name, tool]) => ({ name, ...fieldsOf(tool) }));
  return inner ? entriesIn(inner) : [value];
}

function declaredIn(entry: Json): Declared {
  const outer = fieldsOf(entry);
  const { name, description, annotations, ...rest } = fieldsOf(outer.function ?? outer.toolSpec ?? entry);
  const written = rest.parameters ?? rest.input_schema ?? rest.inputSchema ?? rest.parametersJsonSchema;
  const parsed = typeof written === "string" ? (parseJson(written) ?? written) : written;
  // Bedrock wraps the schema once more.
  const schema = fieldsOf(parsed).json ?? parsed;
  const { readOnlyHint } = fieldsOf(annotations);
  return {
    name,
    description,
    schema,
    root: schema,
    claimsToRead: typeof readOnlyHint === "boolean" ? readOnlyHint : undefined,
  };
}

function whyUnusable({ name, schema }: Declared, taken: ReadonlyMap<string, DraftTool>): string | undefined {
  if (typeof name !== "string") return "it has no name, as a tool that the provider runs has none";
  if (!/^[\w.-]{1,128}$/.test(name) || name === "__proto__") return "a name may hold only letters, digits, _, . and -";
  if (taken.has(name)) return "an earlier tool has that name";
  return (schema ?? null) === null || isObject(schema) ? undefined : "its schema is not a map";
}

/** The tools in any of the usual lists, or in an OpenAPI document. One that is odd does not cost the others. */
export function toolsIn(source: Json): ToolList {
  const all = isOpenApi(source) ? operationsIn(source) : entriesIn(source).map(declaredIn);
  if (all.length > MOST_TOOLS)
    throw new InputError(`A draft takes ${counted(MOST_TOOLS, "tool")}. Keep those that your agent has.`);
  const tools = new Map<string, DraftTool>();
  const oddities = new Set<string>();
  for (const [index, declared] of all.entries()) {
    const name = shorten(asText(declared.name ?? `Entry ${index + 1}`), 128);
    const why = declared.problem ?? whyUnusable(declared, tools);
    if (why) {
      oddities.add(`Left out ${name}: ${why}.`);
      continue;
    }
    const { schema, root = {}, description, claimsToRead } = declared;
    const { properties, required } = argumentsIn(schema, root);
    const onLost = () => oddities.add(`In ${name}, a $ref leads nowhere in this file, so that part takes any value.`);
    const parameters = mapValues(properties, (each) => argumentSchema(each, root, onLost));
    const optional = Object.keys(parameters).filter((argument) => !required.includes(argument));
    const said = typeof description === "string" ? visible(description.trim()) : "";
    tools.set(name, { name, description: said || name, parameters, optional, claimsToRead });
  }
  return { tools: [...tools.values()], oddities: [...oddities] };
}

export function readToolFile(file: string): ToolList {
  const from = placeOf("--from-tools");
  if (/^\.(?:jsonl|ndjson)$/i.test(extname(file)))
    return toolsIn(readJsonLines(file, from, "tool").map(({ value }) => value));
  // The YAML reader takes JSON too, and finds the line of a mistake, but is slow on a file of many megabytes.
  const source = parseJson(readText(file, from)) ?? readYaml(file, from).value;
  if (nestsDeeper(source, LIMITS.nesting)) throw new InputError(`${file} nests deeper than ${LIMITS.nesting} levels.`);
  return toolsIn(source);
}
