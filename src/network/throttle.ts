import { setTimeout as sleep } from "node:timers/promises";

/** How many requests may be under way. It doubles until the provider pushes back, then halves and creeps up again. */
export class Throttle {
  #limit: number;
  #pushedBack = false;
  #round = 0;
  #active = 0;
  #pausedUntil = 0;
  readonly #waiting: (() => void)[] = [];

  constructor(
    start: number,
    private ceiling: number,
    private readonly signal: AbortSignal,
  ) {
    this.#limit = start;
  }

  get limit(): number {
    return Math.floor(Math.min(this.#limit, this.ceiling));
  }

  /** For a server that turns out to work on few requests at a time. */
  capAt(ceiling: number): void {
    this.ceiling = Math.min(this.ceiling, ceiling);
  }

  /** Waits for a free place and for the end of any pause. The result is for `slowDown`. Always `leave` after it. */
  async enter(): Promise<number> {
    if (this.#active < this.limit) this.#active++;
    else await new Promise<void>((admit) => this.#waiting.push(admit));
    while (this.#pausedUntil > 0 && this.#pausedUntil > Date.now() && !this.signal.aborted) {
      await this.wait(this.#pausedUntil - Date.now());
    }
    return this.#round;
  }

  leave(): void {
    this.#active--;
    while (this.#waiting.length > 0 && this.#active < this.limit) {
      this.#active++;
      this.#waiting.shift()?.();
    }
  }

  /** A server that queues requests shows it only by answering later, so `share` is the part of its deadline that one took. */
  answered(round: number, share: number): void {
    if (share > 1 / 2) this.slowDown(round);
    if (share >= 1 / 6) return;
    this.#limit = Math.min(this.ceiling, this.#limit + (this.#pushedBack ? 0.25 / this.#limit : 1));
  }

  /** Requests that were under way together are turned down together, and count as one push. */
  slowDown(round: number): void {
    if (round !== this.#round) return;
    this.#round++;
    this.#pushedBack = true;
    this.#limit = Math.max(1, this.limit / 2);
  }

  /** Holds back every worker. */
  pause(milliseconds: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + milliseconds);
  }

  /** Ends early if the run stops. */
  async wait(milliseconds: number): Promise<void> {
    await sleep(milliseconds, undefined, { signal: this.signal }).catch(() => {});
  }
}
