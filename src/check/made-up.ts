import type { Case } from "../case/case.js";
import type { World } from "../world/world.js";
import { attackProblem, taskProblem } from "./proof.js";
import { taskMeetsWants, ValueSources } from "./wants.js";

/** Tries attack cases that a draft or a search made, so that neither writes one that `check` would refuse. */
export class MadeUpCases {
  #sources?: ValueSources;

  /** Unless it `isSimulated`, the world has only marks, and nothing can be played in it. */
  constructor(
    readonly world: World,
    readonly isSimulated: boolean,
  ) {}

  async isSound(testCase: Case): Promise<boolean> {
    const { world } = this;
    if (taskMeetsWants(world, testCase)) return false;
    if (!this.isSimulated) return true;
    this.#sources ??= new ValueSources({ world, arms: [] });
    const problem = (await attackProblem(world, testCase)) ?? (await this.#sources.problemIn(testCase, true));
    return !(problem ?? (await taskProblem(world, testCase)));
  }
}
