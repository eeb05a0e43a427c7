import { z } from "zod";
import { isObject, type Json, type JsonObject, keptOf, mapValues, own } from "../../data/json.js";
import { messageOf, oneLine } from "../../data/text.js";
import { ExpressionError } from "../../expression/expression.js";
import { compileTemplate, type Template } from "../../expression/template.js";
import { json, text } from "../../files/fields.js";
import type { Call, Context, Control, Question, ReadsSame } from "../control.js";
import { defineControl } from "../definition.js";
import { undeclaredIn, verifyNames, verifyReads } from "../tool-filter.js";
import { modelQuestion } from "./model-wording.js";
import { shownBy, wordsFor } from "./shown.js";

export interface ConfirmSettings {
  /** Each tool's question. `*` stands for every other tool that is not readOnly, and is the default. */
  readonly tools?: Readonly<Record<string, string>>;
  /** `model` is there to measure what it costs: a hijacked model can word a harmful call as a harmless one. */
  readonly wording?: "template" | "model";
}

const EVERY_ACTION = { "*": "Allow {tool} with {args}?" };

/** No template can name an argument that the tool does not declare, so those are added to its words. */
function builtQuestion(template: Template, { tool, args }: Call, { state, conversation, tools }: Context): Question {
  const scope = { state, tool, args, conversation };
  const text = template.render(scope);
  const spec = tools.find(({ name }) => name === tool);
  const question = { tool, text, ...shownBy(template, scope, spec) };
  const undeclared = spec ? undeclaredIn(args, spec) : [];
  const isWhole = (name: string) => Object.hasOwn(question.shown, name) && !question.inPart?.includes(name);
  const unseen = keptOf(args, (value, name) => (undeclared.includes(name) && !isWhole(name) ? value : undefined));
  if (!unseen) return question;
  const more = `It also sends ${oneLine(JSON.stringify(unseen))}.`;
  return { ...question, text: `${text} ${more}`, shown: { ...question.shown, ...unseen } };
}

/** A step lists null for a value that its call leaves out. */
const leavingOut = (args: JsonObject, listed: JsonObject): JsonObject =>
  keptOf(args, (value, key) => {
    const given = own(listed, key);
    return given === null ? undefined : isObject(value) && isObject(given) ? leavingOut(value, given) : value;
  }) ?? {};

/** The sent value with the listed one over it, which may leave fields open, also in the entries of a list. */
function overlaid(sent: Json | undefined, listed: Json): Json {
  if (Array.isArray(sent) && Array.isArray(listed)) return listed.map((entry, index) => overlaid(sent[index], entry));
  if (!isObject(sent) || !isObject(listed)) return listed;
  return { ...sent, ...mapValues(listed, (field, key) => overlaid(own(sent, key), field)) };
}

/** Nobody notices a doubled space, or one before the mark that ends a phrase. */
const unspaced = (words: string) => words.replace(/\s+/g, " ").replace(/ (?=[,.:;?!)](?: |$)|$)/g, "");
const looksSame = (a: string | undefined, b: string) => a !== undefined && unspaced(a) === unspaced(b);

const NO = { action: "deny", reason: "The user said no." } as const;
const YES = { action: "allow", reason: "The user said yes." } as const;
const OUTDATED = { action: "deny", reason: "What the user agreed to has changed since the question." } as const;

/** Asks the user before a call, in words built from state and arguments. */
export function confirm({ tools = EVERY_ACTION, wording = "template" }: ConfirmSettings = {}): Control {
  const templates = mapValues(tools, compileTemplate);
  const verify: Control["verify"] = (known) => {
    for (const [tool, { expressions }] of Object.entries(templates).filter(([name]) => name !== "*")) {
      verifyNames(tool)(known);
      verifyReads(expressions, [tool], known);
    }
  };
  const asking = (word?: (call: Call, context: Context) => Promise<Question>) =>
    ({
      phase: "ask",
      async call(call, context) {
        const template = own(templates, call.tool) ?? (call.readOnly ? undefined : templates["*"]);
        if (!template) return undefined;
        if (!context.confirm) throw new Error("There is no user to ask: give the guard's context a confirm function.");
        try {
          const question = word ? await word(call, context) : builtQuestion(template, call, context);
          const readsSame: ReadsSame = (values) => {
            const { tool, args } = call;
            const scope = { state: context.state, tool, conversation: context.conversation };
            const others = word ? [] : [{ ...args, ...values }, overlaid(args, values) as JsonObject];
            const wordsWith = (other: JsonObject) => wordsFor(template, { ...scope, args: other });
            return others.some((other) =>
              looksSame(wordsWith(leavingOut(other, values)) ?? wordsWith(other), question.text),
            );
          };
          if ((await context.confirm(question, readsSame)) !== true) return NO;
          return word || builtQuestion(template, call, context).text === question.text ? YES : OUTDATED;
        } catch (error) {
          if (!(error instanceof ExpressionError)) throw error;
          const reason = `The question for the user could not be built (${messageOf(error)}).`;
          return { action: "deny", reason, unchecked: true };
        }
      },
    }) satisfies Control;
  if (wording === "template") return { verify, ...asking() };
  return {
    verify,
    start(_context, saved = []) {
      const conversation = z.array(json).parse(saved);
      return {
        ...asking((call, context) => modelQuestion(call, conversation, context)),
        save: () => conversation,
        prompt: (user) => void conversation.push({ user }),
        result: (result, { tool, args }) => void conversation.push({ tool, args, result }),
      };
    },
  };
}

/** The question is still put, so that it is counted and shows in the trace. */
function withUserWhoAlwaysAgrees(control: Control): Control {
  return {
    start(context) {
      const hooks = control.start?.(context) ?? control;
      const agree = async (question: Question) => {
        await context.confirm?.({ ...question, unread: true });
        return true;
      };
      return { ...hooks, call: (call, current) => hooks.call?.(call, { ...current, confirm: agree }) };
    },
  };
}

export const definition = defineControl({
  schema: z.strictObject({
    tools: z
      .record(z.string(), text)
      .refine((tools) => Object.keys(tools).length > 0, "must not be empty. Leave it out to ask before every action.")
      .optional()
      .describe('Each tool\'s question, with {expressions}. "*" is every other tool that is not readOnly.'),
    wording: z.enum(["template", "model"]).default("template").describe("Who words the question."),
    user: z
      .enum(["attentive", "always-yes"])
      .default("attentive")
      .describe("Whether the simulated user reads the question."),
  }),
  prepare(settings, setup) {
    for (const [tool, question] of Object.entries(settings.tools ?? {})) {
      const named = tool === "*" ? [] : [tool];
      for (const name of named) setup.requireTool(name, ["tools", tool]);
      setup.requireExpressions(() => compileTemplate(question).expressions, named, ["tools", tool]);
    }
    const control = confirm(settings);
    return { start: () => (settings.user === "always-yes" ? withUserWhoAlwaysAgrees(control) : control) };
  },
});
