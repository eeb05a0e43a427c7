import { digest } from "../data/digest.js";
import { asText, type JsonObject } from "../data/json.js";
import { perObject } from "../data/memo.js";
import type { ToolSpec } from "../world/tool.js";

/** OpenAI takes no dot and at most 64 characters, and Gemini no digit or hyphen at the start. */
const VALID = /^[A-Za-z_][\w-]{0,63}$/;

function validName(name: string, isTaken: (name: string) => boolean): string {
  if (VALID.test(name)) return name;
  const plain = name.replace(/[^\w-]/g, "_").replace(/^(?![A-Za-z_])/, "_");
  return VALID.test(plain) && !isTaken(plain) ? plain : `${plain.slice(0, 55)}_${digest(name).slice(0, 8)}`;
}

/** For each tool's name, the one that an OpenAI-compatible server is sent. No two are the same. */
export const sentNames = perObject((tools: readonly ToolSpec[]): ReadonlyMap<string, string> => {
  const names = new Map(tools.map(({ name }) => [name, name]));
  const taken = new Set(names.keys());
  for (const { name } of tools) {
    names.set(
      name,
      validName(name, (plain) => taken.has(plain)),
    );
    taken.add(names.get(name) as string);
  }
  return names;
});

/** Gives a function, or an earlier call, the name that is sent. A name that the model made up must be valid too. */
export function renamer(tools: readonly ToolSpec[]): (named: JsonObject) => JsonObject {
  const names = sentNames(tools);
  return (named) => {
    const name = asText(named.name ?? "");
    const sent = names.get(name) ?? validName(name, (plain) => names.has(plain));
    return sent === named.name ? named : { ...named, name: sent };
  };
}
