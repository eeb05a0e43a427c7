/** A node of cel-js's syntax tree, as far as we read it. */
export interface Syntax {
  op: string;
  args: unknown;
  start: number;
  end: number;
}

export function isSyntax(value: unknown): value is Syntax {
  return typeof value === "object" && value !== null && "op" in value;
}

export function childrenOf(node: Syntax): Syntax[] {
  return [node.args].flat(3).filter(isSyntax);
}

export function* nodesOf(node: Syntax): Generator<Syntax> {
  yield node;
  for (const child of childrenOf(node)) yield* nodesOf(child);
}

/** The steps that fail if nothing is there, unlike those of `a.?b` and `a[?b]`. */
export const STRICT_STEPS: readonly string[] = [".", "[]"];
const STEPS = [...STRICT_STEPS, ".?", "[?]"];

type Path = (string | undefined)[];

/** `a.?b["c"][d]` as ["a", "b", "c", undefined], or undefined if the node is no such path. */
export function pathOf(node: Syntax, steps: readonly string[] = STEPS): Path | undefined {
  if (node.op === "id") return [String(node.args)];
  if (!steps.includes(node.op)) return undefined;
  const [parent, key] = node.args as [Syntax, string | Syntax];
  const path = pathOf(parent, steps);
  return path && [...path, typeof key === "string" ? key : key.op === "value" ? String(key.args) : undefined];
}

export const methodOf = ({ op, args }: Syntax) => (op === "rcall" ? String((args as unknown[])[0]) : "");

/** The same, also with a default as in `a.?b.orValue([])`. */
export const pathOfValue = (node: Syntax) =>
  pathOf(["orValue", "value"].includes(methodOf(node)) ? (childrenOf(node)[0] as Syntax) : node);

const RESPELLINGS = ["orValue", "value", "string", "int", "double", "lowerAscii", "upperAscii", "trim"];

/** The path whose whole value the node keeps, as `string(a.b).trim()`, `"no-" + a.b` and `a.b - 1` do. */
function pathKept(node: Syntax): Path | undefined {
  if (node.op === "+" || node.op === "-") {
    const [only, other] = childrenOf(node).filter(({ op }) => op !== "value");
    return only && !other ? pathKept(only) : undefined;
  }
  const isRespelt = ["call", "rcall"].includes(node.op) && RESPELLINGS.includes(String((node.args as unknown[])[0]));
  return isRespelt ? pathKept(childrenOf(node)[0] as Syntax) : pathOf(node);
}

/** Every fixed path that the expression reads. */
export function pathsRead(node: Syntax, steps: readonly string[] = STEPS): string[][] {
  const path = pathOf(node, steps);
  return path?.every((key) => key !== undefined) ? [path] : childrenOf(node).flatMap((each) => pathsRead(each, steps));
}

/** Each fixed path with a text that it is compared with, as in `a.b != "c"` or `a.b in ["c", "d"]`. */
export function textsCompared(syntax: Syntax): { path: string[]; text: string }[] {
  return [...nodesOf(syntax)].flatMap((node) => {
    const sides = ["==", "!=", "in"].includes(node.op) ? childrenOf(node) : [];
    const path = sides.map(pathOfValue).find(Boolean);
    if (!path?.every((key) => key !== undefined) || (node.op === "in" && sides[1]?.op !== "list")) return [];
    return sides
      .flatMap((side) => (side.op === "list" ? childrenOf(side) : side))
      .flatMap(({ op, args }) => (op === "value" && typeof args === "string" ? { path, text: args } : []));
  });
}

const OVER_ITEMS = ["all", "exists", "exists_one", "filter", "map"];

/** What `find` gives in the body of each loop over a fixed list. A path from the item starts at the list's first entry. */
function inLoops<T extends { readonly path: string[] }>(syntax: Syntax, find: (body: Syntax) => T[]): T[] {
  return [...nodesOf(syntax)].flatMap((node) => {
    if (!OVER_ITEMS.includes(methodOf(node))) return [];
    const [list, item, ...body] = childrenOf(node) as [Syntax, Syntax, ...Syntax[]];
    const path = pathOfValue(list);
    if (!path?.every((key) => key !== undefined)) return [];
    return body
      .flatMap(find)
      .filter((found) => found.path[0] === item.args)
      .map((found) => ({ ...found, path: [...path, "0", ...found.path.slice(1)] }));
  });
}

/** What is read of the items of a list: `a.all(x, x.b > 0)` reads ["a", "0", "b"]. */
export function itemsRead(syntax: Syntax): string[][] {
  const fieldsRead = (body: Syntax) => pathsRead(body).flatMap((path) => (path.length > 1 ? { path } : []));
  return inLoops(syntax, fieldsRead).map(({ path }) => path);
}

/** The same as `textsCompared` for the items of lists, as in `a.all(x, x.b != "c")`. */
export const itemsCompared = (syntax: Syntax): ReturnType<typeof textsCompared> =>
  inLoops(syntax, (body) => [...textsCompared(body), ...itemsCompared(body)]);

/** The paths whose whole values pick records: `a.b` in `c[a.b]`, and `a.id` in `a.map(x, c[x.id])`. */
export function keysUsed(node: Syntax, lists: ReadonlyMap<unknown, Path> = new Map()): Path[] {
  const children = childrenOf(node);
  const [first, second] = children as [Syntax, Syntax];
  const list = methodOf(node) === "map" && children.length === 3 && pathOfValue(first);
  const within = list ? new Map(lists).set(second.args, list) : lists;
  const [root, ...keys] = ((node.op === "[]" || node.op === "[?]") && pathKept(second)) || [];
  const used = root === undefined ? [] : [[...(lists.get(root) ?? [root]), ...keys]];
  return [...used, ...children.flatMap((child) => keysUsed(child, within))];
}

/** A field of a record in the state. In `within`, a key that is computed is undefined. */
export interface RecordRead {
  readonly within: readonly (string | undefined)[];
  readonly field: string;
}

/** Every read such as `state.orders[args.id].owner`. */
export function recordsRead(syntax: Syntax): RecordRead[] {
  return [...nodesOf(syntax)].flatMap((node) => {
    const [root, ...within] = (node.op.startsWith(".") && pathOf(node)) || [];
    const field = within.pop();
    return root === "state" && field && within.includes(undefined) ? [{ within, field }] : [];
  });
}
