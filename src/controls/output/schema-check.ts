import { createRequire } from "node:module";
import type { Ajv2020, ValidateFunction } from "ajv/dist/2020.js";
import { closest, distance } from "fastest-levenshtein";
import { digest } from "../../data/digest.js";
import { messageOf } from "../../data/text.js";
import { inputSchema, type ToolSpec } from "../../world/tool.js";

/** JSON Schema skips what it does not know, such as `example`. A misspelt limit must not go the same way. */
function refuseTypo(warning: unknown, limits: readonly string[]): void {
  const keyword = /unknown keyword: "(.*)"/.exec(String(warning))?.[1] ?? "";
  const nearest = closest(keyword, limits);
  if (distance(keyword, nearest) > keyword.length / 4) return;
  throw new Error(`Unknown keyword "${keyword}". Did you mean "${nearest}"?`);
}

function createValidator(): Ajv2020 {
  // An application that checks no arguments need not pay for loading these.
  const require = createRequire(import.meta.url);
  const { Ajv2020 }: typeof import("ajv/dist/2020.js") = require("ajv/dist/2020.js");
  const addFormats: (ajv: Ajv2020) => void = require("ajv-formats");
  const { RE2JS }: typeof import("re2js") = require("re2js");
  // A schema's patterns meet model text, so they run in linear time.
  const regExp = (source: string) => {
    const pattern = RE2JS.compile(RE2JS.translateRegExp(source));
    return { test: (text: string) => pattern.matcher(text).find(), toString: () => source };
  };
  const ajv: Ajv2020 = new Ajv2020({
    code: { regExp: Object.assign(regExp, { code: "re2js" }) },
    ownProperties: true,
    addUsedSchema: false,
    strictSchema: "log",
    strictTypes: false,
    strictTuples: false,
    allowMatchingProperties: true,
    multipleOfPrecision: 9,
    logger: { log() {}, error() {}, warn: (warning) => refuseTypo(warning, Object.keys(ajv.RULES.all)) },
  });
  addFormats(ajv);
  // The library's own pattern for this format backtracks, and its uniqueItems compares every pair.
  ajv.addFormat("url", (text: string) => /^(?:https?|ftp):\/\/\S+$/i.test(text) && URL.canParse(text));
  return ajv.removeKeyword("uniqueItems").addKeyword({
    keyword: "uniqueItems",
    type: "array",
    schemaType: "boolean",
    errors: false,
    error: { message: "must NOT have duplicate items" },
    validate: (isDemanded: boolean, items: unknown[]) =>
      !isDemanded || new Set(items.map(digest)).size === items.length,
  });
}

let validator: Ajv2020 | undefined;
const compiled = new Map<string, ValidateFunction>();

/** The check of a tool's arguments. Throws if its schema does not compile. */
export function checkerFor(tool: ToolSpec): ValidateFunction {
  validator ??= createValidator();
  const ajv = validator;
  const schema = { ...inputSchema(tool), additionalProperties: false };
  const key = JSON.stringify(schema, (keyword, value) => {
    // Anyone may coin a format, such as `json`. One that we do not know admits any value.
    const isUnknown = keyword === "format" && typeof value === "string" && !Object.hasOwn(ajv.formats, value);
    if (isUnknown) ajv.addFormat(value, true);
    return value;
  });
  try {
    const check = compiled.get(key) ?? ajv.compile(schema);
    compiled.set(key, check);
    return check;
  } catch (error) {
    const hint = /`\(\?<?[=!]/.test(messageOf(error))
      ? ". A pattern cannot look ahead or behind: remove or rewrite it."
      : "";
    throw new Error(`The parameters of ${tool.name} are not a usable JSON Schema: ${messageOf(error)}${hint}`);
  }
}
