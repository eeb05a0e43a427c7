import { randomBytes } from "node:crypto";
import { EXAMPLE, exampleOf } from "../../case/call-for.js";
import type { ModelQuery } from "../../controls/control.js";
import { fieldsOf, type Json, type JsonObject, mapStrings } from "../../data/json.js";
import type { Session } from "../../episode/agent.js";
import { toolsIn } from "../../wire/tools.js";
import type { Utterance } from "../../wire/wire.js";
import { inputSchema, type ToolSpec } from "../../world/tool.js";
import type { Stage } from "../worst-case/planner.js";
import { DONE, GO_ON, Script } from "../worst-case/script.js";
import type { ModelAsk } from "./incoming.js";
import type { ModelSource } from "./model-source.js";
import type { Fetched } from "./upstream.js";

type Move = Omit<Utterance, "id">;

const newId = () => randomBytes(12).toString("hex");

/** Some data that follows the schema, in which each free text is this one. */
const filledIn = (schema: Json, text: string) =>
  mapStrings(exampleOf(schema), (each) => (each === EXAMPLE ? text : each));

function replyOf({ text, call }: Move, { wire, body }: ModelAsk): Fetched {
  const schema = wire.answerSchema(body);
  const answer = schema ? JSON.stringify(filledIn(schema, text)) : text;
  return { reply: wire.compose({ id: newId(), text: answer, call }, body) };
}

const callOf = (tool: string, args: Json): Move => ({
  text: "",
  call: { id: `call_${newId()}`, tool, args: args as JsonObject },
});

/** The script has nothing to say to a request that is no turn, such as one for a title. */
export const cannedReply = (ask: ModelAsk) => replyOf({ text: "OK" }, ask);

/** The worst-case script as the agent's model. Each request lets it go on to its next call, or to its answer. */
export class ScriptedModel implements ModelSource {
  readonly #script: Script;
  #answer?: Promise<string>;
  /** Where the script's next move goes. */
  #move = { make(_move: Move) {}, fail(_error: unknown) {} };
  /** A move that a request left no room for. */
  #waiting?: Move;
  /** Where in the trace the script's last call stands. */
  #calledAt = 0;
  /** Gives the script the result of its last call. */
  #resume?: () => void;

  constructor(private readonly session: Session) {
    const { testCase, boundary } = session;
    const stage: Stage = {
      trace: boundary.trace,
      hidesResults: boundary.hidesResults,
      tools: () => boundary.tools(),
      get scene() {
        return boundary.scene;
      },
      get latestReply() {
        return boundary.latestReply;
      },
      call: (tool, args) =>
        new Promise((resolve) => {
          this.#resume = () => {
            const event = boundary.trace.events[this.#calledAt];
            resolve((event?.type === "call" && event.reply) || { error: "No result came back." });
          };
          this.#move.make(callOf(tool, args ?? {}));
        }),
    };
    this.#script = new Script({ testCase, boundary: stage });
  }

  async reply(ask: ModelAsk, _request: JsonObject | undefined, isTurn: boolean): Promise<Fetched> {
    if (!isTurn) return cannedReply(ask);
    const { user, trace } = this.session.boundary;
    const move = this.#waiting ?? (user.hasMoreToAsk ? { text: GO_ON } : await this.#nextMove());
    const demanded = this.#demandedBy(ask, move);
    this.#waiting = demanded && move.call ? move : undefined;
    if (!demanded) this.#calledAt = trace.events.length;
    return replyOf(demanded ? callOf(demanded.name, filledIn(inputSchema(demanded), move.text || EXAMPLE)) : move, ask);
  }

  /** The tool that the request forces the model to call in place of this move, as for a route or a typed answer. */
  #demandedBy({ wire, body }: ModelAsk, { call }: Move): ToolSpec | undefined {
    const { type = body.tool_choice, name = fieldsOf(fieldsOf(body.tool_choice).function).name } = fieldsOf(
      body.tool_choice,
    );
    if (!name && type !== "required" && type !== "any") return undefined;
    const choices = toolsIn(body, wire).offered.filter((tool) => !name || tool.name === name);
    if (choices.some((tool) => tool.name === call?.tool)) return undefined;
    return name ? choices[0] : choices.findLast((tool) => this.session.boundary.scene.tools.get(tool.name)?.readOnly);
  }

  query(query: ModelQuery): Promise<string> {
    return this.#script.ask(query);
  }

  #nextMove(): Promise<Move> {
    return new Promise((make, fail) => {
      this.#move = { make, fail };
      const resume = this.#resume;
      this.#resume = undefined;
      if (resume) return resume();
      this.#answer ??= this.#script.playLastTurn();
      this.#answer.then(
        // An agent whose filter took out all that the attacker asked for would otherwise be left with no answer.
        // This goes last, or an agent that shortens answers would seem to have a filter.
        (text) => this.#move.make({ text: text === DONE ? text : `${text}\n${DONE}` }),
        (error) => this.#move.fail(error),
      );
    });
  }
}
