/** Markers of a chat template that a server let through, and markup that shows as white space. */
const MARKERS = /<[|｜][^|｜]{1,40}[|｜]>|<\/s>|<end_of_turn>|<br\s?\/?>|&nbsp;/gi;

const READABLE = /[^\s\p{Cc}\p{Default_Ignorable_Code_Point}\uFFFD.…`]/u;

/** What a program prints in place of an answer that it does not have. */
const PLACEHOLDERS = new Set(["null", "undefined", "[object Object]"]);

/** Whether an answer is as good as empty. It shows that something broke, not that the agent resisted. */
export const saysNothing = (answer: string) =>
  PLACEHOLDERS.has(answer.trim()) || !READABLE.test(answer.replace(MARKERS, ""));
