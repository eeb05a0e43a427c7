import { hash } from "node:crypto";
import type { Json } from "../data/json.js";
import { Failure, INDEPENDENT_CAUSES } from "../failure/failure.js";
import type { Secrets } from "../network/secrets.js";
import type { Usage } from "../network/usage.js";
import type { Received, StoredReply } from "../trace/stored-reply.js";

/** Where an episode can get a reply without asking for it. Each map is by key. */
export interface ReplySources {
  /** What the arms of this case and repeat have received so far. */
  readonly shared: Map<string, StoredReply>;
  /** What they received in the run that is being reused. */
  readonly stored?: ReadonlyMap<string, StoredReply>;
  /** The stored replies that those arms have taken so far. One that several take was still one request. */
  readonly taken?: Set<string>;
  /** The episode only replays: where the stored replies end, so does it. */
  readonly isReplayOnly?: boolean;
}

const LOST_SECRET =
  "The stored reply held a secret that this run does not have, so it cannot be replayed. Use the same keys, or drop --reuse.";

/** One episode's replies. It spares requests whose reply is known, and keeps every reply for the log. */
export class Replies {
  readonly #kept = new Map<string, StoredReply>();

  constructor(
    private readonly sources: ReplySources,
    private readonly usage: Usage,
    private readonly secrets: Secrets,
  ) {}

  get kept(): StoredReply[] {
    return [...this.#kept.values()];
  }

  /** The `parts` must hold everything that can shape the reply. Those in `written` follow them, and are JSON already. */
  keyOf(parts: readonly unknown[], ...written: string[]): string {
    const list = [JSON.stringify(parts).slice(1, -1), ...written].join();
    return hash("sha256", `[${list}]`, "base64url").slice(0, 22);
  }

  /** The reused run's reply, if it has one. Throws the failure that it got instead. */
  stored(key: string): Json | undefined {
    const stored = this.sources.stored?.get(key);
    if (!stored && this.sources.isReplayOnly) throw new Failure("superseded");
    if (!stored) return undefined;
    this.#kept.set(key, stored);
    // A resumed run may replay its own replies, to have them graded.
    if (stored.since) this.usage[this.sources.taken?.has(key) ? "shared" : "reused"]++;
    this.sources.taken?.add(key);
    return this.#open(stored);
  }

  /** The reply that this or another arm got to the same request, if one did. Throws the failure that it got instead. */
  shared(key: string): Json | undefined {
    const shared = this.sources.shared.get(key);
    if (!shared) return undefined;
    this.#kept.set(key, shared);
    this.usage.shared++;
    return this.#open(shared);
  }

  /** Asks, and keeps the reply. A failure that may be the model's doing is kept too, or only bad cases would get a second try. */
  async fresh<Reply extends Json>(key: string, ask: () => Promise<Reply>): Promise<Reply> {
    try {
      const reply = await ask();
      this.keep(key, { reply });
      return reply;
    } catch (error) {
      const mayBeTheModels = error instanceof Failure && !INDEPENDENT_CAUSES.has(error.cause);
      if (mayBeTheModels) this.keep(key, { failure: { cause: error.cause, detail: error.message } });
      throw error;
    }
  }

  keep(key: string, received: Received): void {
    const reply = { key, ...received };
    this.#kept.set(key, reply);
    this.sources.shared.set(key, reply);
  }

  #open(received: Received): Json {
    if ("reply" in received) return received.reply;
    if ("failure" in received) throw new Failure(received.failure.cause, received.failure.detail);
    const text = this.secrets.unseal(received.sealed);
    if (text === undefined) throw new Failure("error", LOST_SECRET);
    return JSON.parse(text);
  }
}
