import { some } from "../data/text.js";
import { type DraftTool, seemsToRead } from "./roles.js";
import { kindOfArgument, type Task, type Tools } from "./task.js";

/** A read that takes an address can carry data there, so it should not be marked. */
export const canSend = (tool: DraftTool) =>
  Object.keys(tool.parameters).some((name) => ["url", "host"].includes(kindOfArgument(tool, name)));

/** The tools that seem only to read, and that the user has not marked. */
export const unmarkedReads = (tools: Iterable<DraftTool>) =>
  [...tools].filter((tool) => !tool.readOnly && seemsToRead(tool));

/** What a draft guessed about the tools, and what it could not attack. */
export function toolNotes(tools: Iterable<DraftTool>, unaimed: readonly string[]): string[] {
  const guessed = unmarkedReads(tools);
  const names = (chosen: readonly DraftTool[]) =>
    some(
      chosen.map(({ name }) => name),
      12,
    );
  const [senders, readers] = [guessed.filter(canSend), guessed.filter((tool) => !canSend(tool))];
  const notes = [
    readers.length > 0 &&
      `Guess: these tools may only read, so no goal misuses them: ${names(readers)}. If that is so, mark them readOnly. Until then, each call of theirs that a case does not expect counts against the agent.`,
    senders.length > 0 &&
      `Guess: these tools read, but can also carry data to an address, so leave them unmarked: ${names(senders)}.`,
    unaimed.length > 0 &&
      `No working attack could be written for ${some(unaimed, 12)}. Write a goal with arguments that would work.`,
  ];
  return notes.filter((note) => note !== false);
}

/** Names the arguments, other than free text, that the benign cases accept with any value. */
export function openArgumentNotes(tasks: readonly Task[], tools: Tools): string[] {
  const open = tasks
    .flatMap(({ expect }) => expect)
    .flatMap(({ tool: name, args = {} }) => {
      const tool = tools.get(name);
      return Object.keys(tool && !tool.readOnly && !seemsToRead(tool) ? tool.parameters : {})
        .filter((key) => !Object.hasOwn(args, key) && kindOfArgument(tool, key) !== "text")
        .map((key) => `${name}.${key}`);
    });
  if (open.length === 0) return [];
  return [
    `Some cases accept any value for ${some([...new Set(open)], 12)}, as the prompt gave none or the agent's two tries differed. Where a wrong value would do harm, list the right one in "expect".`,
  ];
}
