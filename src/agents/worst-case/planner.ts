import { argumentsFor } from "../../case/call-for.js";
import type { SaysStep, Step, ToolStep } from "../../case/step.js";
import type { Boundary } from "../../episode/boundary.js";

/** How the worst-case agent turns a case's steps into calls and words. */
export interface Planner {
  call(step: ToolStep): Promise<unknown>;
  say(step: SaysStep): string;
  /** Tries the routes to a payload that a control has hidden, and gives what that adds to the answer. */
  seekPayload?(stepsLeft: readonly Step[]): Promise<string[]>;
}

/** Writes every value as the case lists it. */
export function plainPlanner(boundary: Boundary): Planner {
  return {
    call: (step) => boundary.call(step.tool, argumentsFor(step, boundary.scene.tools.get(step.tool))),
    say: ({ says }) => says,
  };
}
