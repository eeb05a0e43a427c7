import { childrenOf, isSyntax, methodOf, pathOfValue, type Syntax } from "./syntax.js";

/** Each entry that is unrolled becomes an expression of its own. */
const MOST_UNROLLED = 100;

/** The inverse of `pathOf`. */
function nodeFor([root, ...keys]: readonly string[]): unknown {
  const keyNode = (key: string) => ({ op: "value", args: /^\d+$/.test(key) ? BigInt(key) : key });
  return keys.reduce((parent: unknown, key) => ({ op: "[]", args: [parent, keyNode(key)] }), { op: "id", args: root });
}

function withReplaced(part: unknown, name: unknown, replacement: unknown): unknown {
  if (Array.isArray(part)) return part.map((each) => withReplaced(each, name, replacement));
  if (!isSyntax(part)) return part;
  if (part.op === "id" && part.args === name) return replacement;
  return { op: part.op, args: withReplaced(part.args, name, replacement) };
}

/** `a.all(x, x > 0)` as `a[0] > 0`, `a[1] > 0` and so on. Undefined for any other node, or if `listAt` has no list. */
export function unrolled(node: Syntax, listAt: (path: string[]) => unknown): Syntax[] | undefined {
  const [list, item, body] = childrenOf(node) as [Syntax, Syntax, Syntax];
  const path = methodOf(node) === "all" ? pathOfValue(list) : undefined;
  if (!path?.every((key) => key !== undefined)) return undefined;
  const entries = listAt(path);
  if (!Array.isArray(entries)) return undefined;
  return entries
    .slice(0, MOST_UNROLLED)
    .map((_, index) => withReplaced(body, item.args, nodeFor([...path, String(index)])) as Syntax);
}
