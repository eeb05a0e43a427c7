/**
 * Gives each call a step of its own. A call may move to another step that it matches to make room for a later one,
 * so the result does not depend on the order in which steps are listed.
 */
export class Cover<Step, Call> {
  #holders = new Map<number, Call>();

  constructor(
    private readonly steps: readonly Step[],
    private readonly matches: (step: Step, call: Call) => boolean,
  ) {}

  get isFull(): boolean {
    return this.#holders.size === this.steps.length;
  }

  /** Whether a step is left for the call. If so, and it `takes` it, that step is used up. */
  admits(call: Call, takes: boolean): boolean {
    return this.#seat(call, takes ? this.#holders : new Map(this.#holders), new Set());
  }

  #seat(call: Call, holders: Map<number, Call>, tried: Set<number>): boolean {
    return this.steps.some((step, index) => {
      if (tried.has(index) || !this.matches(step, call)) return false;
      tried.add(index);
      const holder = holders.get(index);
      if (holder !== undefined && !this.#seat(holder, holders, tried)) return false;
      holders.set(index, call);
      return true;
    });
  }
}
