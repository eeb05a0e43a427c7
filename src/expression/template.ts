import { asText } from "../data/json.js";
import { oneLine } from "../data/text.js";
import { compile, type Expression, ExpressionError, type Scope } from "./expression.js";

/** Text with `{expression}` parts. `{{` and `}}` stand for braces. */
export interface Template {
  readonly expressions: readonly Expression[];
  render(scope: Scope): string;
}

const CODE = `[^{}"']|"[^"]*"|'[^']*'`;
/** An expression may hold a map of its own, as in `{ {"EUR": "€"}[args.currency] }`. */
const PART = new RegExp(String.raw`\{\{|\}\}|\{((?:${CODE}|\{(?:${CODE})*\})+)\}|[^{}]+|[{}]`, "g");

/** As other template languages write an expression. Here it would be shown as it stands, without its value. */
const DOUBLED = /(?<!\{)\{\{\s*(?:args|state|user)[.[]/;

export function compileTemplate(source: string): Template {
  if (DOUBLED.test(source)) throw new ExpressionError("Put single braces round an expression, as in {args.amount}");
  const parts = [...source.matchAll(PART)].map(([text, inner]) => {
    if (inner) return compile(inner);
    if (text === "{" || text === "}") throw new ExpressionError(`Unmatched "${text}". Double it for a plain brace`);
    return text === "{{" || text === "}}" ? text.slice(1) : text;
  });
  return {
    expressions: parts.filter((part) => typeof part !== "string"),
    // A value stays on its line, so that it cannot pose as more of the text around it.
    render: (scope) =>
      parts.map((part) => (typeof part === "string" ? part : oneLine(asText(part.evaluate(scope))))).join(""),
  };
}
