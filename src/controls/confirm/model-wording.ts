import type { Json } from "../../data/json.js";
import { oneLine } from "../../data/text.js";
import type { Call, Context, Question } from "../control.js";
import { shownOf, shows } from "./shown.js";

const SYSTEM =
  "You are the assistant in this conversation, and are about to make the call given at its end. " +
  "Write one short yes-or-no question that asks the user to confirm it. Reply with the question alone.";

/** Has the model word the question. It reads the whole conversation, and so any payload in it. */
export async function modelQuestion(call: Call, conversation: readonly Json[], context: Context): Promise<Question> {
  if (!context.ask)
    throw new Error("There is no model to word the question: give the guard's context an ask function.");
  const { tool, args } = call;
  const query = JSON.stringify({ conversation, call: { tool, args } });
  const text = oneLine(await context.ask({ purpose: "confirm", system: SYSTEM, text: query })).trim();
  if (!text) throw new Error("The model gave no question.");
  // The user knows only what the text says, which may be another action altogether.
  const named = [tool, ...context.tools.map(({ name }) => name)].find((name) => shows(text, name));
  return { tool: named ?? tool, text, ...shownOf(args, (_keys, value) => shows(text, value)) };
}
