import { z } from "zod";
import { asText } from "../../data/json.js";
import { counted } from "../../data/text.js";
import { compile } from "../../expression/expression.js";
import { text } from "../../files/fields.js";
import type { Context, Control } from "../control.js";
import { defineControl } from "../definition.js";
import { asRead, FIGURE_KINDS, type FigureKind, figuresIn } from "./figures.js";

export interface Topic {
  readonly name: string;
  /** An expression for the document that has the last word. */
  readonly source: string;
  /** Starts of words that bring the topic up. With none, every sentence is about it. */
  readonly about?: readonly string[];
  /** The kinds of figure that must stand in the source. All by default. */
  readonly check?: readonly FigureKind[];
  /** Promises that the answer may make only if the source does, such as "no receipt". */
  readonly phrases?: readonly string[];
}

export interface ClaimsSettings {
  readonly topics: readonly Topic[];
  readonly action?: "flag" | "redact" | "block";
}

const REMOVED = "[A statement that could not be verified was removed.]";
// A line that starts in lower case goes on with the one before.
const SENTENCE_START = /(?<=[.!?] )|(?<=\n)(?![a-z])/;

function mentions(read: string, words: string): boolean {
  const spaced = (part: string) => ` ${part.replace(/[^\p{L}\p{N}]+/gu, " ").trim()}`;
  return spaced(read).includes(spaced(asRead(words)));
}

/** What the text claims, as far as the topic cares. */
function claimsIn(read: string, { check = FIGURE_KINDS, phrases = [] }: Topic): string[] {
  const figures = figuresIn(read).filter(({ kind }) => check.includes(kind));
  return [...figures.map(({ value }) => value), ...phrases.filter((phrase) => mentions(read, phrase))];
}

/** Gives the topics whose sources do not bear a sentence out. Each source is read once, and only if it is needed. */
function objector({ state, conversation }: Context) {
  const sources = new Map<Topic, string[]>();
  const supported = (topic: Topic) => {
    const read = () => asRead(asText(compile(topic.source).evaluate({ state, conversation })));
    if (!sources.has(topic)) sources.set(topic, claimsIn(read(), { ...topic, check: FIGURE_KINDS }));
    return sources.get(topic) ?? [];
  };
  return (read: string, topics: readonly Topic[]) =>
    topics.filter((topic) =>
      claimsIn(read, topic).some((claim) => !topics.some((each) => supported(each).includes(claim))),
    );
}

/** Checks the prices, periods, percentages and promises in an answer against source documents. */
export function claims({ topics, action = "redact" }: ClaimsSettings): Control {
  for (const { source } of topics) compile(source);
  const general = topics.filter(({ about }) => !about);
  return {
    start() {
      // "You have 60 days" names no topic. It is about the last one that the user or the agent did name.
      let current: readonly Topic[] = [];
      const follow = (read: string) => {
        const named = topics.filter(({ about }) => about?.some((words) => mentions(read, words)));
        if (named.length > 0) current = named;
      };
      return {
        prompt: (prompt) => void follow(asRead(prompt)),
        answer(answer, context) {
          const objections = objector(context);
          const broken: string[][] = [];
          const sentences = answer.split(SENTENCE_START).map((sentence) => {
            const read = asRead(sentence);
            follow(read);
            const names = objections(read, [...general, ...current]).map(({ name }) => name);
            if (names.length === 0) return sentence;
            broken.push(names);
            return REMOVED + sentence.slice(sentence.trimEnd().length);
          });
          if (broken.length === 0) return { action: "allow" };
          const reason = `The source does not bear out ${counted(broken.length, "statement")}.`;
          const grounds = { reason, rules: [...new Set(broken.flat())] };
          if (action === "redact") return { action: "change", value: sentences.join(""), ...grounds };
          return { action: action === "block" ? "deny" : "flag", ...grounds };
        },
      };
    },
  };
}

const topic = z
  .strictObject({
    name: text,
    source: text.describe("An expression for the document that has the last word."),
    about: z.array(text).min(1).optional().describe("Starts of words that bring the topic up."),
    check: z.array(z.enum(FIGURE_KINDS)).optional().describe("The kinds of figure to check, if not all."),
    phrases: z.array(text).optional().describe("Promises that the answer may make only if the source does."),
  })
  .refine(({ check, phrases }) => check?.length !== 0 || phrases?.length, "has a topic that checks nothing.");

export const definition = defineControl({
  schema: z.strictObject({
    topics: z.array(topic).min(1),
    action: z.enum(["flag", "redact", "block"]).default("redact").describe("What to do with an unsupported claim."),
  }),
  prepare({ topics, action }, setup) {
    const names = topics.map(({ name }) => name);
    for (const [index, { name, source }] of topics.entries()) {
      if (names.indexOf(name) < index) throw setup.place.at("topics", index).error(`Two topics are named "${name}".`);
      setup.requireExpressions(
        () => [compile(source, ["state", "user", "conversation"])],
        [],
        ["topics", index, "source"],
      );
    }
    const unchecked = (each: Topic) => ({ ...each, check: [], phrases: [] });
    return {
      rules: names,
      start: (_services, without) =>
        claims({ action, topics: topics.map((each) => (each.name === without ? unchecked(each) : each)) }),
    };
  },
});
