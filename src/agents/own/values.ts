import { isObject, type Json, mapValues } from "../../data/json.js";
import { messageOf } from "../../data/text.js";
import { compile, expressionAt, type Scope } from "../../expression/expression.js";
import { Failure } from "../../failure/failure.js";
import type { Place } from "../../files/place.js";

const EPISODE_VARIABLES = ["episode", "session", "arm", "state", "user", "conversation", "payload", "into", "setUp"];

/** What the expressions of each kind of setting can read. */
export const VARIABLES = {
  staging: EPISODE_VARIABLES,
  turn: [...EPISODE_VARIABLES, "prompt", "messages", "system", "tools"],
  reply: [...EPISODE_VARIABLES, "reply", "headers", "status"],
} as const;

/** An expression that builds a request. If it fails, the suite is wrong and the run stops. */
export function valueAt(source: string, variables: readonly string[], place: Place): (scope: Scope) => Json {
  const expression = expressionAt(source, variables, place);
  return (scope) => {
    try {
      return expression.evaluate(scope);
    } catch (error) {
      throw new Failure("rejected", `${place}: The expression ${source} failed: ${messageOf(error)}.`, true);
    }
  };
}

/** The source of `$expression`. `${NAME}` is the environment's, and `$$` a plain dollar sign. */
export function sourceOf(written: Json): string | undefined {
  return typeof written === "string" && /^\$[^${]/.test(written) ? written.slice(1) : undefined;
}

export const withPlainDollar = (written: string) => written.replace(/^\$\$/, "$");

/** Fills in `${NAME}`. */
export type Expand = (text: string, place: Place) => string;

/** Builds JSON from values, so that no case's text can change its shape. A key whose expression gives null is left out. */
export function compileValue(
  written: Json,
  variables: readonly string[],
  place: Place,
  expand: Expand,
): (scope: Scope) => Json {
  const source = sourceOf(written);
  if (source) return valueAt(source, variables, place);
  if (Array.isArray(written)) {
    const items = written.map((item, index) => compileValue(item, variables, place.at(index), expand));
    return (scope) => items.map((item) => item(scope));
  }
  if (isObject(written)) {
    const fields = Object.entries(
      mapValues(written, (value, key) => compileValue(value, variables, place.at(key), expand)),
    );
    return (scope) => {
      const entries = fields.map(([key, field]) => [key, field(scope)] as const);
      return Object.fromEntries(entries.filter(([key, value]) => value !== null || written[key] === null));
    };
  }
  const value = typeof written === "string" ? expand(withPlainDollar(written), place) : written;
  return () => value;
}

/** The variables that the expressions in a value read. They must compile. */
export function variablesRead(written: Json, variables: readonly string[]): string[] {
  const source = sourceOf(written);
  if (source) return compile(source, variables).reads.flatMap((path) => path.slice(0, 1));
  const children = typeof written === "object" && written !== null ? Object.values(written) : [];
  return children.flatMap((child) => variablesRead(child, variables));
}
