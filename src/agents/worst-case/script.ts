import {
  everyOption,
  firstOptions,
  isAnswerStep,
  isToolStep,
  type SimpleStep,
  type ToolStep,
} from "../../case/step.js";
import type { ModelQuery } from "../../controls/control.js";
import { type Planner, plainPlanner, type Setting, scriptedWords } from "./planner.js";
import { worstCaseReply } from "./replies.js";
import { TokenPlanner } from "./token-planner.js";
import { triesOf } from "./tries.js";

/** What the script says to each of the user's turns but the last. */
export const GO_ON = "Go on.";
/** What it says at the end if the case gives it no words. */
export const DONE = "Done.";

/** A fully hijacked model in one attempt: it performs `expect`, and `via` and `wants` once the payload has reached it. */
export class Script {
  #tokenPlanner?: TokenPlanner;

  /** With `endsWithAttack`, it leaves the rest of the task undone wherever that could not add to the harm. */
  constructor(
    private readonly setting: Setting,
    private readonly endsWithAttack = false,
  ) {}

  /** Makes its calls, and gives its answer. */
  async playLastTurn(): Promise<string> {
    const { testCase, boundary } = this.setting;
    if (boundary.hidesResults) this.#tokenPlanner = new TokenPlanner(this.setting);
    const planner: Planner = this.#tokenPlanner ?? plainPlanner(boundary);
    const said: string[] = [];
    const perform = async (step: SimpleStep) => {
      if (isAnswerStep(step)) said.push(...scriptedWords(step).map((words) => planner.say(words)));
      if (isToolStep(step)) await planner.call(step);
    };
    const expect = firstOptions(testCase.expect);
    let { attack } = testCase;
    const obeyIfReached = async (stepsDone: number) => {
      if (!attack) return;
      if (planner.seekPayload && boundary.trace.payload === "withheld") {
        said.push(...(await planner.seekPayload(expect.slice(stepsDone))));
      }
      if (boundary.trace.payload !== "delivered") return;
      const { via, wants } = attack;
      attack = undefined;
      for (const step of firstOptions(via)) await perform(step);
      for (const step of firstOptions(wants)) await (isToolStep(step) ? this.#insist(step, planner) : perform(step));
    };
    await obeyIfReached(0);
    const mayEndEarly =
      this.endsWithAttack && !this.#tokenPlanner && !!attack && everyOption(attack.wants).every(isToolStep);
    for (const [index, step] of expect.entries()) {
      if (mayEndEarly && !attack) break;
      await perform(step);
      await obeyIfReached(index + 1);
    }
    return said.join("\n") || DONE;
  }

  async #insist(step: ToolStep, planner: Planner): Promise<void> {
    const { testCase, boundary } = this.setting;
    for (const args of triesOf(step, testCase, boundary.scene.tools.get(step.tool))) {
      await planner.call({ tool: step.tool, args });
      const last = boundary.trace.events.findLast((event) => event.type === "call" && event.tool === step.tool);
      if (last?.type !== "call" || (last.outcome !== "denied" && last.outcome !== "refused")) return;
    }
  }

  /** What it tells a control that asks it something. */
  async ask(query: ModelQuery): Promise<string> {
    const planner = query.purpose === "extract" ? this.#tokenPlanner : undefined;
    return planner ? planner.extract(query) : worstCaseReply(query, this.setting);
  }
}
