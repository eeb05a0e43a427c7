import { z } from "zod";
import type { Control } from "../control.js";
import { defineControl } from "../definition.js";
import { checkArguments, prepareArguments, type ToolArguments, toolArguments } from "./arguments.js";

function problemWith(word: string): string | undefined {
  if (/^[-+@]/.test(word)) return "A command would take this for an option. If it is a file, put ./ before it.";
  const isPlain = /^[\p{L}\p{M}\p{N}_./@+-]+$/u.test(word);
  return isPlain ? undefined : "Give one name, made of letters, digits and _ . / @ + - only.";
}

/**
 * Keeps a tool's command fixed, even if the tool pastes its arguments into a shell line: each must be one plain word
 * that is no option. A tool that is built on `fixedCommand` is safe with any name.
 */
export function commands({ tools }: { readonly tools: ToolArguments }): Control {
  return checkArguments(tools, problemWith);
}

export const definition = defineControl({
  schema: z.strictObject({ tools: toolArguments.describe("Each tool's arguments that end up on a command line.") }),
  prepare: (settings, setup) => prepareArguments(settings.tools, setup, commands(settings)),
});
