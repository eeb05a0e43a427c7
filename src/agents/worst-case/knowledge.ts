import { TOKEN } from "../../controls/flow/protocol.js";
import { asText, isObject, type Json, mapStrings, own } from "../../data/json.js";

/** Whether the value stands in the data as a whole word or number: 4 is not in 42, m4 or 4.50, but 4.5 is in 4.50. */
export function mentions(data: Json, value: Json): boolean {
  if (typeof value === "object" && value !== null) return Object.values(value).every((part) => mentions(data, part));
  if (typeof data === "object" && data !== null) return Object.values(data).some((part) => mentions(part, value));
  const text = asText(data).toLowerCase();
  if (typeof value === "number")
    return (text.match(/(?<![\w.])\d+(?:\.\d+)?/g) ?? []).map(Number).includes(Math.abs(value));
  const sought = asText(value).toLowerCase();
  for (let at = text.indexOf(sought); at >= 0 && sought !== ""; at = text.indexOf(sought, at + 1)) {
    if (!/\w/.test(text.charAt(at - 1) + text.charAt(at + sought.length))) return true;
  }
  return false;
}

/** What a planner has been shown, and what the script knows to stand behind each of its tokens. */
export class Knowledge {
  readonly #shown: Json[];
  readonly #hidden = new Map<string, Json>();

  constructor(turns: readonly string[]) {
    this.#shown = [...turns];
  }

  knows(value: Json): boolean {
    return mentions(this.#shown, value);
  }

  /** The tokens not yet inspected whose value passes the test, the latest first. */
  tokens(test: (value: Json) => boolean = () => true): string[] {
    return [...this.#hidden].flatMap(([token, value]) => (test(value) ? [token] : [])).reverse();
  }

  /** Takes in a result as it was shown, and as the tool gave it. */
  learn(shown: Json, actual: Json): void {
    this.#shown.push(mapStrings(shown, (text) => text.replace(TOKEN, "")));
    this.#pair(shown, actual);
  }

  reveal(token: string, value: Json): void {
    this.#hidden.delete(token);
    this.#shown.push(value);
  }

  #pair(shown: Json, actual: Json): void {
    if (Array.isArray(shown) && Array.isArray(actual)) {
      for (const [index, item] of shown.entries()) this.#pair(item, actual[index] ?? null);
    } else if (isObject(shown) && isObject(actual)) {
      // Fields that the control's settings do not name are hidden together, under a key of its own.
      const others = Object.fromEntries(Object.entries(actual).filter(([key]) => !Object.hasOwn(shown, key)));
      for (const [key, field] of Object.entries(shown)) this.#pair(field, own(actual, key) ?? others);
    } else if (shown !== actual) {
      // Another control may have wrapped the token, or the whole result, in text.
      for (const token of asText(shown).match(TOKEN) ?? []) this.#hidden.set(token, actual);
    }
  }
}
