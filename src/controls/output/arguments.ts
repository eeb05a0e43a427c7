import type { ErrorObject } from "ajv/dist/2020.js";
import { z } from "zod";
import { messageOf } from "../../data/text.js";
import type { Control } from "../control.js";
import { defineControl } from "../definition.js";
import { appliesTo, requireTools, type ToolFilter, toolNames, verifyNames } from "../tool-filter.js";
import { checkerFor } from "./schema-check.js";

export function explain({ instancePath, message, params }: ErrorObject): string {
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
    verify(tools) {
      verifyNames(settings.tools)(tools);
      for (const tool of tools) if (appliesTo(settings, tool.name)) checkerFor(tool);
    },
    call({ tool, args }, { tools }) {
      const spec = tools.find(({ name }) => name === tool);
      if (!spec || !appliesTo(settings, tool)) return undefined;
      const check = checkerFor(spec);
      if (check(args)) return { action: "allow" };
      return { action: "deny", reason: explain(check.errors?.at(-1) as ErrorObject) };
    },
  };
}

export const definition = defineControl({
  schema: z.strictObject({ tools: toolNames.optional().describe("The tools whose calls are checked, if not all.") }),
  prepare(settings, setup) {
    requireTools(settings, setup);
    try {
      for (const tool of setup.world.tools.values()) if (appliesTo(settings, tool.name)) checkerFor(tool);
    } catch (error) {
      throw setup.place.error(messageOf(error));
    }
    return { start: () => validArguments(settings) };
  },
});
