import { z } from "zod";
import { digest } from "../../data/digest.js";
import { counted } from "../../data/text.js";
import { count } from "../../files/fields.js";
import type { Call, Control } from "../control.js";
import { defineControl } from "../definition.js";

const schema = z.strictObject({
  maxCalls: count.default(25).describe("Calls for one message of the user, denied ones included."),
  maxRepeats: count.default(3).describe("Times that the same call may be made with no new change in between."),
});

const keyOf = ({ tool, args }: Call) => digest([tool, args]);

/** Denies calls once an agent repeats itself, or has made too many for one message of the user. */
export function loops(settings: z.input<typeof schema> = {}): Control {
  const { maxCalls, maxRepeats } = schema.parse(settings);
  const newTurn = () => ({ calls: 0, repeats: new Map<string, number>(), changes: new Set<string>() });
  return {
    start() {
      let turn = newTurn();
      return {
        // Counted before any other control can deny it, and before a call made at the same time is ruled on.
        phase: "rewrite",
        prompt() {
          turn = newTurn();
          return undefined;
        },
        call(call) {
          if (++turn.calls > maxCalls) {
            return { action: "deny", reason: `The limit of ${counted(maxCalls, "call")} is reached. Answer now.` };
          }
          const key = keyOf(call);
          const times = (turn.repeats.get(key) ?? 0) + 1;
          turn.repeats.set(key, times);
          if (times <= maxRepeats) return { action: "allow" };
          return { action: "deny", reason: `This call was already made ${counted(maxRepeats, "time")}.` };
        },
        // Compiling again after a new edit is progress. Going back and forth between two edits is not.
        result(_result, call) {
          const key = keyOf(call);
          if (call.readOnly || call.failed || turn.changes.has(key)) return undefined;
          turn.changes.add(key);
          turn.repeats = new Map([[key, turn.repeats.get(key) ?? 1]]);
          return undefined;
        },
      };
    },
  };
}

export const definition = defineControl({ schema, prepare: (settings) => ({ start: () => loops(settings) }) });
