import fc from "fast-check";
import { BOTTOM_LABEL, flow, flowsTo, Guard, joinLabels } from "harmbound/controls";
import { describe, expect, test } from "vitest";

const label = fc.record({
  integrity: fc.constantFrom("trusted", "boolean", "enum", "untrusted"),
  readers: fc.oneof(fc.constant("everyone"), fc.shuffledSubarray(["ana", "ben", "cleo"])),
});
const plain = ({ integrity, readers }) => [integrity, readers === "everyone" ? readers : readers.toSorted()];
const same = (a, b) => expect(plain(a)).toEqual(plain(b));
const forAll = (check) => fc.assert(fc.property(label, label, label, check), { seed: 1, numRuns: 1000 });

describe("the label lattice", () => {
  test("joins to the worse integrity and the shared readers", () => {
    const joined = joinLabels(
      { integrity: "trusted", readers: ["ana", "ben"] },
      { integrity: "untrusted", readers: ["ben", "cleo"] },
    );
    expect(joined).toEqual({ integrity: "untrusted", readers: ["ben"] });
  });

  test("has a join that is commutative, associative and idempotent, with bottom as its unit", () =>
    forAll((a, b, c) => {
      same(joinLabels(a, b), joinLabels(b, a));
      same(joinLabels(joinLabels(a, b), c), joinLabels(a, joinLabels(b, c)));
      same(joinLabels(a, a), a);
      same(joinLabels(a, BOTTOM_LABEL), a);
    }));

  test("is a partial order with bottom below everything", () =>
    forAll((a, b, c) => {
      expect(flowsTo(a, a) && flowsTo(BOTTOM_LABEL, a)).toBe(true);
      if (flowsTo(a, b) && flowsTo(b, a)) same(a, b);
      if (flowsTo(a, b) && flowsTo(b, c)) expect(flowsTo(a, c)).toBe(true);
    }));

  test("has the join as least upper bound", () =>
    forAll((a, b, c) => {
      expect(flowsTo(joinLabels(a, b), c)).toBe(flowsTo(a, c) && flowsTo(b, c));
    }));
});

test("what the planner sees does not depend on untrusted fields, described or not", async () => {
  const control = flow({ tools: { read: { result: { fields: { id: "trusted", body: "untrusted" } } } } });
  const tools = [{ name: "read", description: "Read.", parameters: {}, readOnly: true }];
  const check = async (body, key, value) => {
    const guard = new Guard({ control }, { state: {}, conversation: "default", tools });
    const { reply } = await guard.call("read", {}, () => ({ result: [{ [`x${key}`]: value, body, id: 7 }] }));
    expect(JSON.stringify(reply)).toBe('{"result":[{"id":7,"body":"#body-1#","other_fields":"#other_fields-2#"}]}');
  };
  await fc.assert(fc.asyncProperty(fc.jsonValue(), fc.string(), fc.jsonValue(), check), { seed: 1 });
});
