import { type ASTNode, serialize } from "@marcbachmann/cel-js";
import type { Json, JsonObject } from "../data/json.js";
import { messageOf } from "../data/text.js";
import type { Place } from "../files/place.js";
import { LINEAR_MATCHES, languageWith, linearPattern } from "./language.js";
import { childrenOf, nodesOf, pathsRead, type Syntax } from "./syntax.js";
import { fromCel, toCel } from "./values.js";

/** The values of an expression's variables. `user` is filled in from `state.user`. */
export type Scope = Readonly<Record<string, Json | undefined>>;

export const CALL_VARIABLES = ["state", "tool", "args", "user", "conversation"] as const;

export interface Expression {
  readonly source: string;
  /** The fixed paths that it reads, such as ["args", "order_id"]. */
  readonly reads: readonly (readonly string[])[];
  readonly syntax: Syntax;
  evaluate(scope: Scope): Json;
  /** Throws unless the result is true or false. */
  test(scope: Scope): boolean;
}

/** An expression that does not compile, or that failed on its data. */
export class ExpressionError extends Error {
  override name = "ExpressionError";

  /** Whether it looked up something that is not there, as with an order number that a model made up. */
  get isMissingKey(): boolean {
    return this.message.startsWith("No such key");
  }
}

function attempt<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new ExpressionError((error as { summary?: string }).summary ?? messageOf(error));
  }
}

/** Both names have one length, so positions in the source stay right. */
function withLinearMatches(source: string, syntax: Syntax): string {
  for (const node of nodesOf(syntax)) {
    if (node.op !== "rcall" || (node.args as unknown[])[0] !== "matches") continue;
    const [receiver, pattern] = childrenOf(node);
    if (pattern?.op === "value") linearPattern(String(pattern.args));
    const at = source.indexOf("matches", receiver?.end);
    source = source.slice(0, at) + LINEAR_MATCHES + source.slice(at + LINEAR_MATCHES.length);
  }
  return source;
}

function build(source: string, variables: readonly string[]): Expression {
  const language = languageWith(variables);
  const program = language.parse(withLinearMatches(source, language.parse(source).ast as Syntax));
  const syntax = program.ast as Syntax;
  if (withLinearMatches(source, syntax) !== source) throw new Error('Write matches as text.matches("pattern")');
  const reads = pathsRead(syntax);
  const checked = program.check();
  if (!checked.valid) throw checked.error;
  const used = variables.filter((name) => reads.some(([root]) => root === name));
  const evaluate = (scope: Scope) => {
    const values: Record<string, unknown> = {};
    for (const name of used) {
      const value = name === "user" ? (scope.state as JsonObject | undefined)?.user : scope[name];
      values[name] = toCel(value ?? null);
    }
    return attempt(() => fromCel(program(values)));
  };
  const test = (scope: Scope) => {
    const result = evaluate(scope);
    if (typeof result !== "boolean") throw new ExpressionError(`Gave ${JSON.stringify(result)}, not true or false`);
    return result;
  };
  return { source, reads, syntax, evaluate, test };
}

const compiled = new Map<string, Expression>();

/** Compiles a CEL expression, or throws an ExpressionError. */
export function compile(source: string, variables: readonly string[] = CALL_VARIABLES): Expression {
  const key = `${variables.join()} ${source}`;
  let expression = compiled.get(key);
  if (!expression) {
    expression = attempt(() => build(source, variables));
    compiled.set(key, expression);
  }
  return expression;
}

const shapeOf = (syntax: Syntax) => [...nodesOf(syntax)].map(({ op }) => op).join(" ");

/** A part of an expression on its own. Undefined where the library writes it wrongly, as it does `a - (b - c)`. */
export function partOf(node: Syntax): Expression | undefined {
  const part = compile(serialize(node as ASTNode));
  return shapeOf(part.syntax) === shapeOf(node) ? part : undefined;
}

/** The same as `compile`, for a setting with variables of its own. Throws an InputError that lists them. */
export function expressionAt(source: string, variables: readonly string[], place: Place): Expression {
  try {
    return compile(source, variables);
  } catch (error) {
    throw place.error(`Bad expression: ${messageOf(error)}. It can read ${variables.join(", ")}.`);
  }
}
