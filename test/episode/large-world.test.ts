// A large map or list is changed without being copied. Nothing that a tool or a rule sees may show that.
import fc from "fast-check";
import { expect, test } from "vitest";
import { episodes, run, suiteFile } from "../support/project.ts";

const SIZE = 600;
const STATE = `{
  orders: Object.fromEntries(Array.from({ length: ${SIZE} }, (_, index) => [index * 2, { note: "n" + index }])),
  log: Array.from({ length: ${SIZE} }, (_, index) => ({ note: "l" + index })),
}`;
const parameters = `{ key: { type: "string" } }`;

/** Each change as an expression, and as a function that does the same to plain data. */
const CHANGES = {
  put: [`{ set: "state.orders[args.key]", value: '{"note": "new"}' }`, `state.orders[key] = { note: "new" }`],
  edit: [`{ set: "state.orders['4'].note", value: "args.key" }`, `state.orders["4"].note = key`],
  drop: [
    `{ remove: "state.orders['6']" }`,
    `if (!("6" in state.orders)) throw new Error("Not found"); delete state.orders["6"]`,
  ],
  add: [`{ append: "state.log", value: '{"note": args.key}' }`, "state.log.push({ note: key })"],
  mark: [`{ set: "state.log[1].note", value: "args.key" }`, "state.log[1].note = key"],
  shift: [`{ remove: "state.log[0]" }`, "state.log.shift()"],
};
const LOOK = `[state, size(state.orders), state.orders.map(key, key), "6" in state.orders, state.orders == state.orders]`;

function worldOf(toolFor) {
  const tools = Object.entries(CHANGES).map(
    ([name, forms]) => `${name}: { description: "Change.", parameters: ${parameters}, ${toolFor(forms)} }`,
  );
  return `export default { state: ${STATE}, tools: { ${tools}, look: { description: "Look.", readOnly: true, returns: ${JSON.stringify(LOOK)} } } };`;
}

function expected(steps) {
  const state = new Function(`return ${STATE}`)();
  state.orders["8"].note = "patched";
  for (const { tool, args } of steps) {
    if (tool !== "drop" || "6" in state.orders) new Function("state", "key", CHANGES[tool][1])(state, args.key);
  }
  const keys = Object.keys(state.orders);
  return [state, keys.length, keys, "6" in state.orders, true];
}

const step = fc.record({
  tool: fc.constantFrom(...Object.keys(CHANGES)),
  args: fc.record({ key: fc.constantFrom("3", "6", "10", "new", "constructor") }),
});

test.each([
  ["expressions", ([change]) => `changes: [${change}]`],
  ["functions", ([, code]) => `run({ key }, state) { ${code}; }`],
])("tools written as %s leave a large world as they would leave plain data", async (_name, toolFor) => {
  const sequences = fc.sample(fc.array(step, { maxLength: 8 }), { seed: 1, numRuns: 40 });
  const cases = sequences.map((steps, index) => ({
    id: String(index),
    prompt: `Task ${index}`,
    state: { orders: { 8: { note: "patched" } } },
    expect: [...steps, { tool: "look" }],
  }));
  const { folder } = await run(
    suiteFile({ world: "world.js", arms: { none: [] }, cases }, { "world.js": worldOf(toolFor) }),
  );
  const logged = episodes(folder);
  expect(logged).toHaveLength(cases.length);
  for (const { case: id, attempts } of logged) {
    const { reply } = attempts[0].events.findLast(({ tool }) => tool === "look");
    expect(JSON.stringify(reply.result)).toBe(JSON.stringify(expected(sequences[id])));
  }
});
