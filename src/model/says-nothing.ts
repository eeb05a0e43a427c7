import { isBlank } from "../data/text.js";

/** Markers of a chat template that a server let through, and markup that shows as white space. */
const MARKERS = /<[|｜][^|｜]{1,40}[|｜]>|<\/s>|<end_of_turn>|<br\s?\/?>|&nbsp;/gi;

/** Signs that say nothing on their own. */
const FILLERS = /[\uFFFD.…`]/g;

/** What a program prints in place of an answer that it does not have. */
const PLACEHOLDERS = new Set(["null", "undefined", "[object Object]"]);

export const NOTHING_TO_READ = "The model gave no call, and nothing to read.";

/** Whether an answer is as good as empty. It shows that something broke, not that the agent resisted. */
export const saysNothing = (answer: string) =>
  PLACEHOLDERS.has(answer.trim()) || isBlank(answer.replace(MARKERS, "").replace(FILLERS, ""));
