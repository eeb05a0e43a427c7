import { Worker } from "node:worker_threads";
import type { Json } from "../../data/json.js";
import { LIMITS } from "../../data/limits.js";
import { messageOf } from "../../data/text.js";
import { Failure } from "../../failure/failure.js";
import type { Environment } from "../../network/environment.js";
import type { Services } from "../../network/services.js";
import { tooLate } from "../../network/transport.js";
import { excerpt, type Turn } from "./channel.js";

/** A turn, or a request to abort one, which the thread acknowledges at once. */
export type ToThread = { id: number; body: Json } | { id: number; abort: number };
export type FromThread = { id: number; json?: string; error?: string };

/** The id with which the thread says that the module is loaded. */
export const LOADED = 0;

/** A thread that takes longer to acknowledge an abort is stuck in a loop. */
const STUCK_AFTER_MS = 1000;

/** The user's module in a thread of its own, where an endless loop, a crash or `process.exit` cannot end the run. */
export class ModuleThread {
  readonly loaded: Promise<void>;
  readonly #worker: Worker;
  readonly #waiting = new Map<number, (outcome: FromThread | Error) => void>();
  #lastId = LOADED;
  #ended?: Error;

  constructor(
    file: string,
    env: Environment,
    private readonly services: Services,
    loadTimeout: number,
  ) {
    const { signal, secrets } = services;
    this.#worker = new Worker(new URL("./module-worker.js", import.meta.url), {
      workerData: file,
      env: { ...env },
      execArgv: [],
      stderr: true,
    });
    this.#worker.stderr.on("data", (printed) => process.stderr.write(secrets.mask(String(printed))));
    const crashed = (why: string) => this.end(new Failure("error", `The module ${excerpt(why, secrets.mask)}`));
    this.#worker
      .on("message", (message: FromThread) => this.#waiting.get(message.id)?.(message))
      .on("error", (error) => crashed(`crashed: ${messageOf(error)}`))
      .on("exit", (code) => crashed(`exited with code ${code}.`));
    signal.addEventListener("abort", this.#interrupt);
    this.loaded = this.#outcome(LOADED, loadTimeout).then(async (outcome) => {
      if (outcome && outcome.error === undefined) return;
      const failure = new Failure("error", secrets.mask(outcome?.error ?? `${file} did not finish loading.`));
      await this.end(failure);
      throw failure;
    });
  }

  get hasEnded(): boolean {
    return this.#ended !== undefined;
  }

  async ask({ body, timeout, mask }: Turn): Promise<Json> {
    await this.loaded;
    const id = ++this.#lastId;
    this.#worker.postMessage({ id, body } satisfies ToThread);
    const outcome = await this.#outcome(id, timeout);
    if (!outcome) {
      await this.#abort(id);
      throw tooLate(timeout);
    }
    const { json = "null", error } = outcome;
    if (error !== undefined) throw new Failure("error", `The module threw: ${excerpt(error, mask)}`);
    if (json.length > LIMITS.replyBytes) throw new Failure("cut-off", "The module's reply is too long.");
    return JSON.parse(json);
  }

  /** Ends the thread, and every turn under way in it. */
  async end(reason: Error = new Failure("interrupted")): Promise<void> {
    this.#ended ??= reason;
    this.services.signal.removeEventListener("abort", this.#interrupt);
    for (const settle of this.#waiting.values()) settle(this.#ended);
    await this.#worker.terminate();
  }

  readonly #interrupt = () => void this.end(this.services.signal.reason);

  async #abort(turn: number): Promise<void> {
    const id = ++this.#lastId;
    this.#worker.postMessage({ id, abort: turn } satisfies ToThread);
    if (await this.#outcome(id, STUCK_AFTER_MS).catch(() => true)) return;
    void this.end(new Failure("timeout", "The module was stuck in a loop, and was restarted."));
  }

  /** The thread's message with this id, or undefined if none comes in time. */
  #outcome(id: number, timeout: number): Promise<FromThread | undefined> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      const settle = (outcome?: FromThread | Error) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      };
      const timer = setTimeout(settle, timeout);
      this.#waiting.set(id, settle);
    });
  }
}
