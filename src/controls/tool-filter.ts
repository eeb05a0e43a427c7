import { z } from "zod";
import { oneOrMany, text } from "../files/fields.js";
import type { Setup } from "./definition.js";

/** The setting of a control that can be kept to some tools. */
export const toolNames = oneOrMany(text).pipe(z.array(z.string()).min(1));

export interface ToolFilter {
  /** The tools that it applies to. All by default. */
  readonly tools?: readonly string[];
}

export const appliesTo = ({ tools }: ToolFilter, tool: string) => tools?.includes(tool) ?? true;

export function requireTools({ tools = [] }: ToolFilter, setup: Setup): void {
  for (const [index, tool] of tools.entries()) setup.requireTool(tool, ["tools", index]);
}
