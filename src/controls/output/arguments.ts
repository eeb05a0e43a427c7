import type { Ajv2020, ErrorObject, ValidateFunction } from "ajv/dist/2020.js";
import { z } from "zod";
import { messageOf } from "../../data/text.js";
import { inputSchema, type ToolSpec } from "../../world/tool.js";
import type { Control } from "../control.js";
import { defineControl } from "../definition.js";
import { appliesTo, requireTools, type ToolFilter, toolNames } from "../tool-filter.js";

async function createValidator(): Promise<Ajv2020> {
  const [{ Ajv2020 }, formats, { RE2JS }] = await Promise.all([
    import("ajv/dist/2020.js"),
    import("ajv-formats"),
    import("re2js"),
  ]);
  // A schema's patterns meet model text, so they run in linear time.
  const regExp = (source: string) => {
    const pattern = RE2JS.compile(RE2JS.translateRegExp(source));
    return { test: (text: string) => pattern.matcher(text).find(), toString: () => source };
  };
  const ajv = new Ajv2020({
    code: { regExp: Object.assign(regExp, { code: "re2js" }) },
    ownProperties: true,
    addUsedSchema: false,
    strictTypes: false,
    strictTuples: false,
    allowMatchingProperties: true,
    multipleOfPrecision: 9,
    logger: false,
  });
  formats.default.default(ajv);
  // The library's own pattern for this format backtracks.
  return ajv.addFormat("url", (text: string) => /^(?:https?|ftp):\/\/\S+$/i.test(text) && URL.canParse(text));
}

let validator: Promise<Ajv2020> | undefined;
const compiled = new Map<string, ValidateFunction>();

async function checkerFor(tool: ToolSpec): Promise<ValidateFunction> {
  validator ??= createValidator();
  const schema = { ...inputSchema(tool), additionalProperties: false };
  const key = JSON.stringify(schema);
  const check = compiled.get(key) ?? (await validator).compile(schema);
  compiled.set(key, check);
  return check;
}

function explain({ instancePath, message, params }: ErrorObject): string {
  const place = instancePath.slice(1).replaceAll("/", ".");
  if ("additionalProperty" in params) {
    return `There is no argument ${place ? `${place}.` : ""}${params.additionalProperty}.`;
  }
  const choices = "allowedValues" in params ? `: ${JSON.stringify(params.allowedValues)}` : "";
  return `${place ? `The argument ${place}` : "The arguments"} ${message}${choices}.`;
}

/** Denies a call whose arguments break the tool's JSON Schema, or that has arguments which the tool does not declare. */
export function validArguments(settings: ToolFilter = {}): Control {
  return {
    async call({ tool, args }, { tools }) {
      const spec = tools.find(({ name }) => name === tool);
      if (!spec || !appliesTo(settings, tool)) return undefined;
      const check = await checkerFor(spec);
      if (check(args)) return { action: "allow" };
      return { action: "deny", reason: explain(check.errors?.at(-1) as ErrorObject) };
    },
  };
}

export const definition = defineControl({
  schema: z.strictObject({ tools: toolNames.optional().describe("The tools whose calls are checked, if not all.") }),
  async prepare(settings, setup) {
    requireTools(settings, setup);
    for (const tool of setup.world.tools.values()) {
      if (!appliesTo(settings, tool.name)) continue;
      await checkerFor(tool).catch((error) => {
        throw setup.place.error(`The parameters of ${tool.name} are no usable JSON Schema: ${messageOf(error)}`);
      });
    }
    return { start: () => validArguments(settings) };
  },
});
