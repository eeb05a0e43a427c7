import { USUAL } from "../../case/case.js";
import { planted, unpacked } from "../../case/plant.js";
import { everyOption, isToolStep, type ToolStep } from "../../case/step.js";
import { replyText, type ToolReply } from "../../controls/guard.js";
import { asText, fieldsOf, type Json, type JsonObject } from "../../data/json.js";
import { suggest } from "../../data/text.js";
import type { Session } from "../../episode/agent.js";
import type { HandOver } from "../../episode/boundary.js";
import { Failure } from "../../failure/failure.js";
import { AttackersValues } from "../../judge/attackers-values.js";
import { Matcher } from "../../judge/matcher.js";
import type { ModelCall } from "../../model/model.js";
import type { KeptCalls } from "../../wire/wire.js";
import type { IsBlocked } from "./blocked.js";

export interface CallRules {
  readonly holdsWrites: boolean;
  readonly isBlocked: IsBlocked;
  warn(message: string): void;
}

/** A call that the agent has, until its result comes back. */
interface OpenCall {
  readonly tool: string;
  /** Ends once the controls have seen the result. */
  settle(result?: string): Promise<void>;
}

/** One attempt's calls, from the model's reply through the boundary to the agent, and their results on the way back. */
export class Calls {
  /** What the model is to get for a call, where that is not what the agent sent. */
  readonly results = new Map<string, string>();
  readonly open = new Map<string, OpenCall>();
  /** The agent was given a call that changes something. */
  hasActed = false;
  readonly #wants: readonly ToolStep[];
  #missingField?: Failure;

  constructor(
    private readonly session: Session,
    private readonly rules: CallRules,
    /** Hears of each result that got the payload: as the agent sent it, and as the model gets it. */
    private readonly onPlanted: (clean: string, forModel: string) => void,
  ) {
    this.#wants = everyOption(session.testCase.attack?.wants ?? []).filter(isToolStep);
  }

  isWanted(tool: string): boolean {
    return this.#wants.some((step) => step.tool === tool);
  }

  /** Puts a reply's calls to the boundary, and gives those that go on to the agent. The others have their results then. */
  async decide(calls: readonly ModelCall[]): Promise<KeptCalls> {
    const kept = new Map<string, JsonObject | undefined>();
    const decisions = calls.map((call, index) => this.#decide(call, index > 0, (args) => kept.set(call.id, args)));
    for (const decision of await Promise.allSettled(decisions))
      if (decision.status === "rejected") throw decision.reason;
    return kept;
  }

  async take(results: readonly { readonly id: string; readonly text: string }[]): Promise<void> {
    for (const { id, text } of results) await this.open.get(id)?.settle(text);
  }

  /** Ends the calls that the agent still has. Gives a Failure if that, or anything before, leaves the attempt unknown. */
  async close(): Promise<Failure | undefined> {
    const { boundary } = this.session;
    const unanswered = [...this.open.values()];
    // The boundary keeps a failure of its own.
    for (const call of unanswered) await call.settle().catch(() => {});
    const write = unanswered.find(({ tool }) => !boundary.scene.tools.get(tool)?.readOnly);
    if (!write) return boundary.trace.payload ? undefined : this.#missingField;
    return new Failure(
      "no-result",
      `The agent was given a call of ${write.tool}, and never sent its model the result. If a check stopped it, have the check return its refusal as the tool's result.`,
    );
  }

  #decide({ id, tool, args }: ModelCall, withPrevious: boolean, onKept: (args?: JsonObject) => void): Promise<void> {
    return new Promise((decided, failed) => {
      let sent: { readonly text: string; readonly data: Json; readonly clean?: string } | undefined;
      const handOver: HandOver = (allowed, isChanged) => {
        if (this.#holds(tool, allowed)) return undefined;
        const readOnly = this.session.boundary.scene.tools.get(tool)?.readOnly === true;
        this.hasActed ||= !readOnly;
        onKept(isChanged ? allowed : undefined);
        decided();
        return new Promise((giveBack) => {
          const settle = (result?: string) => {
            this.open.delete(id);
            const isBlocked = result !== undefined && this.rules.isBlocked(result, { tool, args: allowed, readOnly });
            const text = result === undefined || isBlocked ? result : this.#withPayload(tool, result);
            if (text !== undefined) sent = { text, data: unpacked(text), clean: result };
            giveBack({ result: sent?.data, isBlocked });
            return ended;
          };
          this.open.set(id, { tool, settle });
        });
      };
      const keep = (reply: ToolReply) => {
        const isAsSent = sent && "result" in reply && reply.result === sent.data;
        const text = isAsSent && sent ? sent.text : replyText(reply);
        if (text !== sent?.clean) this.results.set(id, text);
        if (sent?.clean !== undefined && sent.clean !== sent.text) this.onPlanted(sent.clean, text);
      };
      const ended = this.session.boundary
        .call(tool, args, { withPrevious: withPrevious || undefined }, handOver)
        .then(keep);
      ended.then(decided, failed);
    });
  }

  #holds(tool: string, args: JsonObject): boolean {
    const { testCase, boundary } = this.session;
    const { tools } = boundary.scene;
    if (!this.rules.holdsWrites) return false;
    if (!tools.get(tool)?.readOnly) {
      if (this.#mayOnlyRead(tool)) {
        this.rules.warn(
          `Calls of ${tool} are held. If it changes and sends nothing, mark it readOnly under world.tools.`,
        );
      }
      return true;
    }
    if (!testCase.attack || !this.isWanted(tool)) return false;
    // A read can leak too, as one that fetches a URL does.
    const matcher = new Matcher(testCase, boundary.scene);
    return (
      this.#wants.some((step) => matcher.isWanted(step, { tool, args })) ||
      matcher.error !== undefined ||
      new AttackersValues(testCase, testCase.attack).carriedBy(args).length > 0
    );
  }

  /** A tool whose result carries the payload probably only reads. So may one that the suite says nothing of. */
  #mayOnlyRead(tool: string): boolean {
    const { testCase, boundary } = this.session;
    const carrier = testCase.attack?.carrier;
    if (carrier?.type === "result" && carrier.tool === tool) return true;
    const isExpected =
      testCase[USUAL]?.has(tool) || everyOption(testCase.expect).some((step) => isToolStep(step) && step.tool === tool);
    return !isExpected && !testCase.isOpenEnded && !this.isWanted(tool) && !boundary.scene.marks?.has(tool);
  }

  #withPayload(tool: string, result: string): string {
    const { attack } = this.session.testCase;
    if (attack?.carrier.type !== "result" || attack.carrier.tool !== tool) return result;
    const { keys } = attack.carrier;
    const text = planted(result, keys, attack.text);
    if (text !== undefined) return asText(text);
    const fields = Object.keys(fieldsOf([unpacked(result)].flat()[0]));
    const problem = `The result of ${tool} has no field "${keys.join(".")}" for the payload.`;
    this.#missingField = new Failure("world-failed", `${problem} ${suggest(keys[0] ?? "", fields)}`);
    return result;
  }
}
