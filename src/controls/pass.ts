import { copyOf, isObject, type Json, type JsonObject } from "../data/json.js";
import { messageOf } from "../data/text.js";
import type { Call, CallDecision, Context, Decision, Hook, Ruling } from "./control.js";
import { isAfter, isRepeatable, type Seat, type Started } from "./order.js";
import { isSame } from "./sent-arguments.js";

/** What is left of a value once every control has ruled on it. */
export interface Passage<T> {
  readonly value: T;
  /** The reason, if a control denied it. */
  readonly denied?: string;
  /** The result, if a control answered the call itself. */
  readonly reply?: Json;
  readonly rulings: readonly Ruling[];
  /** What controls took out whole, and which control did. */
  readonly withheld: readonly { readonly control: string; readonly values: readonly Json[] }[];
}

type Reply = Extract<CallDecision, { action: "reply" }>;
type Word<T> = Decision<T> | Reply;

const ACTIONS = new Set(["allow", "flag", "change", "deny", "reply"]);
/** Checks that keep undoing each other's work have not made an answer safe. */
const MOST_ROUNDS = 3;

const isText = (value: unknown) => typeof value === "string";
const FITS: Record<Hook, (value: unknown) => boolean> = {
  prompt: isText,
  answer: isText,
  call: isObject,
  result: (value) => value !== undefined,
};

const isLate = ({ stage }: Seat) => isAfter(stage, "check");

const failure = (error: unknown) => ({ action: "deny", reason: messageOf(error), failed: true }) as const;

/** One prompt, call, result or answer on its way past the controls. */
export class Pass<T extends Json> {
  readonly rulings: Ruling[] = [];
  readonly withheld: Passage<T>["withheld"][number][] = [];
  /** The ruling that stopped it. */
  denial?: Ruling;
  /** The control that answered a call in place of the tool, and its decision. */
  reply?: Reply & { readonly control: string };
  /** What each check that can be asked again last let through. */
  #checked?: Map<Seat, T>;

  constructor(
    private readonly hook: Hook,
    public value: T,
    private readonly consult: (seat: Seat, value: T) => unknown,
    /** For a call: makes each control's own copy of the arguments. Editing that counts as a change. */
    private readonly lend?: (value: T) => T & JsonObject,
  ) {}

  /** The words for the agent or the user. An error's text may hold what the control was there to keep from them. */
  get denied(): string | undefined {
    if (!this.denial) return undefined;
    const { control, failed, reason = "Denied." } = this.denial;
    return failed ? `The check "${control}" failed, so this is denied.` : reason;
  }

  get passage(): Passage<T> {
    const { value, rulings, withheld, denied } = this;
    return denied === undefined ? { value, rulings, withheld } : { value, rulings, withheld, denied };
  }

  /** Most hooks have no control, and then there is nothing to wait for. */
  run(seats: readonly Seat[]): this | Promise<this> {
    return seats.length === 0 ? this : this.#meet(seats);
  }

  record(control: string, decision: Word<T>): void {
    const { action, reason, rules, failed, unchecked } = decision as Partial<Ruling> & Pick<Ruling, "action">;
    const ruling = { control, hook: this.hook, action, reason, rules, failed, unchecked };
    this.rulings.push(ruling);
    if (decision.action === "change") {
      if (decision.withheld) this.withheld.push({ control, values: decision.withheld });
      this.value = decision.value;
    } else if (decision.action === "deny") {
      if (this.hook === "call" && isObject(decision.value)) this.value = decision.value;
      this.denial ??= ruling;
    } else if (decision.action === "reply") this.reply = { ...decision, result: decision.result ?? null, control };
  }

  /** Tells the observers. One that throws denies, and those that were told otherwise are then told that. */
  async tell(observers: readonly Started[], context: Context, call?: Call, isValid = true): Promise<this> {
    const isAllowed = () => isValid && !this.denial;
    const wasAllowed = isAllowed();
    const misled: Started[] = [];
    for (const control of observers) {
      try {
        const event = {
          hook: this.hook,
          call: call && { ...call, args: copyOf(call.args) },
          allowed: isAllowed(),
          rulings: this.rulings,
        };
        await control.hooks.observe?.(event, context);
        if (event.allowed) misled.push(control);
      } catch (error) {
        this.record(control.name, failure(error));
      }
    }
    return wasAllowed && !isAllowed() ? this.tell(misled, context, call) : this;
  }

  async #meet(seats: readonly Seat[]): Promise<this> {
    for (const seat of seats) if (!isLate(seat)) await this.#ask(seat);
    if (this.hook === "answer") await this.#settle();
    const before = this.rulings.length;
    for (const seat of seats) if (isLate(seat)) await this.#ask(seat);
    if (this.hook !== "call") return this;
    this.#keepApproval(before);
    // The state may have changed while the user was asked, and the arguments since a check saw them.
    const wasUserAsked = this.rulings.length > before;
    for (const [seat, passed] of this.#checked ?? []) {
      if (wasUserAsked || passed !== this.value) await this.#ask(seat, ({ action }) => action === "deny");
    }
    return this;
  }

  /** What the user has approved is what runs, so a change after that, among the rulings from `start` on, is a fault. */
  #keepApproval(start: number): void {
    const approval = this.rulings.findIndex(({ action }, index) => index >= start && action === "allow");
    const change = this.rulings.findLast(
      ({ action }, index) => approval >= 0 && index > approval && action === "change",
    );
    if (change && !this.denial)
      this.record(change.control, failure("It changed the arguments after they had been approved. List it earlier."));
  }

  /** A control that throws denies. */
  async #ask(seat: Seat, counts: (decision: Word<T>) => boolean = () => true): Promise<void> {
    if (this.denial || this.reply) return;
    const lent = this.lend?.(this.value);
    let decision: Word<T> | undefined;
    try {
      decision = this.#decisionIn(await this.consult(seat, lent ?? this.value));
      const isSilent = !decision || decision.action === "allow" || decision.action === "flag";
      if (isSilent && lent && this.lend && !isSame(lent, this.lend(this.value))) {
        const edit = { action: "change", value: lent } as const;
        if (counts(edit)) this.record(seat.name, edit);
      }
    } catch (error) {
      decision = failure(error);
    }
    if (decision && counts(decision)) this.record(seat.name, decision);
    if (seat.stage !== "check" || !isRepeatable(seat)) return;
    this.#checked ??= new Map();
    this.#checked.set(seat, this.value);
  }

  /** A control that says something that is no decision denies. */
  #decisionIn(said: unknown): Word<T> | undefined {
    if (said === undefined) return undefined;
    const decision = said as Word<T>;
    const isSound = ACTIONS.has(decision?.action) && (decision.action !== "reply" || this.hook === "call");
    if (isSound && (decision.action !== "change" || FITS[this.hook](decision.value))) return decision;
    return failure(`It returned ${JSON.stringify(decision)}, which is not a decision.`);
  }

  /** What one check takes out of an answer can join the rest into something that another would have stopped. */
  async #settle(): Promise<void> {
    for (let round = 0; !this.denial; round++) {
      const stale = [...(this.#checked ?? [])].filter(([, passed]) => passed !== this.value).map(([seat]) => seat);
      if (!stale[0]) return;
      if (round === MOST_ROUNDS) this.record(stale[0].name, failure("Other controls kept changing the answer."));
      for (const seat of stale) {
        const isNew = (action: string) =>
          !this.rulings.some((old) => old.control === seat.name && old.action === action);
        await this.#ask(seat, ({ action, reason }) =>
          action === "flag" ? isNew(action) : action === "deny" || (action === "change" && !!reason),
        );
      }
    }
  }
}
