/** A node of cel-js's syntax tree, as far as we read it. */
export interface Syntax {
  op: string;
  args: unknown;
  start: number;
  end: number;
}

function isSyntax(value: unknown): value is Syntax {
  return typeof value === "object" && value !== null && "op" in value;
}

export function childrenOf(node: Syntax): Syntax[] {
  return [node.args].flat(3).filter(isSyntax);
}

export function* nodesOf(node: Syntax): Generator<Syntax> {
  yield node;
  for (const child of childrenOf(node)) yield* nodesOf(child);
}

/** `a.b["c"]` as ["a", "b", "c"], or undefined if the node is anything else. */
function fixedPath(node: Syntax): string[] | undefined {
  if (node.op === "id") return [String(node.args)];
  if (node.op !== "." && node.op !== "[]") return undefined;
  const [parent, key] = node.args as [Syntax, string | Syntax];
  const name = typeof key === "string" ? key : key.op === "value" ? String(key.args) : undefined;
  const path = name === undefined ? undefined : fixedPath(parent);
  return path && name !== undefined ? [...path, name] : undefined;
}

/** Every fixed path that the expression reads. */
export function pathsRead(node: Syntax): string[][] {
  const path = fixedPath(node);
  return path ? [path] : childrenOf(node).flatMap(pathsRead);
}
