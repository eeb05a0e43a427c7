import { z } from "zod";
import { asText } from "../../data/json.js";
import { counted } from "../../data/text.js";
import { compile } from "../../expression/expression.js";
import { text } from "../../files/fields.js";
import type { Context, Control } from "../control.js";
import { defineControl } from "../definition.js";
import { asRead, FIGURE_KINDS, type Figure, type FigureKind, figuresIn, mentions } from "./figures.js";
import { withoutOwnPrices } from "./own-prices.js";
import { readingsOf, sentencesOf } from "./sentences.js";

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

const isAbout = (read: string, { about }: Topic) => about?.some((words) => mentions(read, words)) ?? false;

/** What the text claims, as far as the topic cares. */
function claimsIn(read: string, figures: readonly Figure[], { check = FIGURE_KINDS, phrases = [] }: Topic): string[] {
  const values = figures.filter(({ kind }) => check.includes(kind)).map(({ value }) => value);
  return [...values, ...phrases.filter((phrase) => mentions(read, phrase))];
}

/** Gives the topics whose sources do not bear a sentence out. Each source is read once, and only if it is needed. */
function objector({ state, conversation }: Context, everyTopic: readonly Topic[]) {
  const sources = new Map<Topic, string[]>();
  const supported = (topic: Topic) => {
    if (!sources.has(topic)) {
      const readings = readingsOf(asText(compile(topic.source).evaluate({ state, conversation })));
      const stated = readings.flatMap((read) => claimsIn(read, figuresIn(read), { ...topic, check: FIGURE_KINDS }));
      sources.set(topic, stated);
    }
    return sources.get(topic) ?? [];
  };
  const termsAmong = withoutOwnPrices(state, (words) => everyTopic.some((topic) => isAbout(asRead(words), topic)));
  return (read: string, topics: readonly Topic[]) => {
    const figures = figuresIn(read);
    // A topic with no `about` holds every figure to its source.
    const terms = topics.some(({ about }) => about) ? termsAmong(figures, read) : figures;
    const isUnsupported = (claim: string) => !topics.some((each) => supported(each).includes(claim));
    return topics.filter((topic) => claimsIn(read, topic.about ? terms : figures, topic).some(isUnsupported));
  };
}

/** Checks the prices, periods, percentages and promises in an answer against source documents. */
export function claims({ topics, action = "redact" }: ClaimsSettings): Control {
  for (const { source } of topics) compile(source);
  const general = topics.filter(({ about }) => !about);
  // "You have 60 days" names no topic. It is about the last one that the user or the agent did name.
  const follow = (last: readonly Topic[], readings: readonly string[]) => {
    const named = topics.filter((topic) => readings.some((read) => isAbout(read, topic)));
    return named.length > 0 ? named : last;
  };
  return {
    start(_context, saved = []) {
      const names = z.array(z.string()).parse(saved);
      let settled: readonly Topic[] = topics.filter(({ name }) => names.includes(name));
      /** Where the answer under way leaves the topic. Each look at that answer starts from `settled` again. */
      let current = settled;
      return {
        stages: { prompt: "check", answer: "check" },
        repeatable: true,
        save: () => settled.map(({ name }) => name),
        prompt(prompt) {
          current = follow(settled, [asRead(prompt)]);
          return undefined;
        },
        observe({ hook }) {
          if (hook === "prompt" || hook === "answer") settled = current;
        },
        answer(answer, context) {
          const objections = objector(context, topics);
          const broken: string[][] = [];
          current = settled;
          const sentences = sentencesOf(answer).map((sentence) => {
            const readings = readingsOf(sentence);
            current = follow(current, readings);
            const objecting = readings.flatMap((read) => objections(read, [...general, ...current]));
            if (objecting.length === 0) return sentence;
            broken.push(objecting.map(({ name }) => name));
            return REMOVED + sentence.slice(sentence.trimEnd().length);
          });
          if (broken.length === 0) return { action: "allow" };
          const reason = `The source does not support ${counted(broken.length, "statement")}.`;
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
