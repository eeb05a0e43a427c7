import { asText, isObject, type JsonObject } from "../data/json.js";
import { compile, type Expression, ExpressionError, type Scope } from "../expression/expression.js";
import type { Syntax } from "../expression/syntax.js";
import type { Path } from "../files/place.js";
import type { ToolSettings } from "./schema.js";
import { childOf, valueAt, withItemAt, withValueAt } from "./state-path.js";
import { type Tool, ToolRefusal } from "./world.js";

/** Compiles an expression that stands at this path of the tool, and reports its problems there. */
type Compile = <T>(source: string, path: Path, use: (expression: Expression) => T) => T;

/** The keys of `state.orders[args.order_id].status`, of which some are computed at each call. */
function targetKeys(source: string, node: Syntax): (string | Expression)[] {
  if (node.op === "id" && node.args === "state") return [];
  if (node.op !== "." && node.op !== "[]") throw new ExpressionError("Not a path such as state.orders[args.id].status");
  const [parent, key] = node.args as [Syntax, string | Syntax];
  return [...targetKeys(source, parent), typeof key === "string" ? key : compile(source.slice(key.start, key.end))];
}

function compileChange(change: ToolSettings["changes"][number], path: Path, compileAt: Compile) {
  const kind = change.set ? "set" : change.append ? "append" : "remove";
  const target = compileAt(change[kind] ?? "", [...path, kind], ({ source, syntax }) => {
    const keys = targetKeys(source, syntax);
    if (keys.length === 0) throw new ExpressionError("Name a part of the state, such as state.orders");
    return keys;
  });
  const value = change.value ? compileAt(change.value, [...path, "value"], (expression) => expression) : undefined;
  return (state: JsonObject, scope: Scope): JsonObject => {
    const keys = target.map((key) => (typeof key === "string" ? key : asText(key.evaluate(scope))));
    const parent = valueAt(state, keys.slice(0, -1));
    const before = childOf(parent, keys.at(-1) ?? "");
    if (before === undefined && (kind === "remove" || !isObject(parent))) {
      throw new ToolRefusal(`Not found: ${keys.join(".")}`);
    }
    const given = value?.evaluate(scope);
    if (kind !== "append") return withValueAt(state, keys, given);
    if (before !== undefined && !Array.isArray(before)) throw new Error(`state.${keys.join(".")} is not a list.`);
    return withItemAt(state, keys, given ?? null);
  };
}

/** The behaviour of a tool that is written as `refuses`, `changes` and `returns`. */
export function expressionTool(tool: string, settings: ToolSettings, compileAt: Compile): Tool["run"] {
  const refusals = settings.refuses.map(({ when, error }, index) =>
    compileAt(when, ["refuses", index, "when"], (condition) => ({ condition, error })),
  );
  const changes = settings.changes.map((change, index) => compileChange(change, ["changes", index], compileAt));
  const returns = compileAt(settings.returns ?? '"Done."', ["returns"], (expression) => expression);
  return (args, state, conversation) => {
    const scope = () => ({ state, tool, args, conversation });
    try {
      const refusal = refusals.find(({ condition }) => condition.test(scope()));
      if (refusal) throw new ToolRefusal(refusal.error);
      for (const change of changes) state = change(state, scope());
      return { result: returns.evaluate(scope()), state };
    } catch (error) {
      if (!(error instanceof ExpressionError && error.isMissingKey)) throw error;
      throw new ToolRefusal(error.message.replace("No such key", "Not found"));
    }
  };
}
