import { z } from "zod";
import { type JsonObject, mapValues, own } from "../data/json.js";
import { messageOf } from "../data/text.js";
import { compileTemplate, type Template } from "../expression/template.js";
import { text } from "../files/fields.js";
import type { Control } from "./control.js";
import { defineControl } from "./definition.js";

function shownBy(template: Template, args: JsonObject): JsonObject {
  const paths = template.expressions.flatMap(({ reads }) => reads).filter(([root]) => root === "args");
  const isShown = (name: string) => paths.some((path) => path.length === 1 || path[1] === name);
  return Object.fromEntries(Object.entries(args).filter(([name]) => isShown(name)));
}

/** Asks the user before a call, in words built from state and arguments. `tools` holds each tool's question. */
export function confirm({ tools }: { readonly tools: Readonly<Record<string, string>> }): Control {
  const templates = mapValues(tools, compileTemplate);
  return {
    phase: "ask",
    async call({ tool, args }, context) {
      const template = own(templates, tool);
      if (!template) return undefined;
      if (!context.confirm) throw new Error("There is no user to ask: give the guard's context a confirm function.");
      let question: string;
      try {
        question = template.render({ state: context.state, tool, args, conversation: context.conversation });
      } catch (error) {
        return { action: "deny", reason: `The question for the user could not be built (${messageOf(error)}).` };
      }
      const agreed = await context.confirm({ tool, text: question, shown: shownBy(template, args) });
      return agreed === true
        ? { action: "allow", reason: "The user said yes." }
        : { action: "deny", reason: "The user said no." };
    },
  };
}

export const definition = defineControl({
  schema: z.strictObject({ tools: z.record(z.string(), text).describe("Each tool's question, with {expressions}.") }),
  prepare(settings, setup) {
    for (const [tool, question] of Object.entries(settings.tools)) {
      setup.requireTool(tool, ["tools", tool]);
      setup.requireExpressions(() => compileTemplate(question).expressions, [tool], ["tools", tool]);
    }
    return { start: () => confirm(settings) };
  },
});
