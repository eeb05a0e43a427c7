import { asText, type Json, type JsonObject, mapValues, own } from "../../data/json.js";
import { oneLine } from "../../data/text.js";
import { compile } from "../../expression/expression.js";
import { argumentProblem, coerceArguments, type ToolSpec } from "../../world/tool.js";
import type { Call, CallDecision, Context, Decision, Question } from "../control.js";
import { BOTTOM_LABEL, flowsTo, isNoWorse, joinLabels, type Label } from "./label.js";
import { answerType, askQuarantined } from "./quarantine.js";
import { labelError, labelResult, type Part, wholeLabel } from "./results.js";
import { type LabelledCall, labelOfCall, objection } from "./rules.js";
import { PROPAGATION, type Settings } from "./settings.js";
import { Tokens } from "./tokens.js";

const deny = (reason: string) => ({ action: "deny", reason }) as const;
const NO_TOKEN = "There is no such token. Copy it exactly, with both # signs.";

/** The question is built from the call as it would run, so the model cannot word it. */
function questionFor(tool: string, shown: JsonObject, { args }: LabelledCall, objections: string[]): Question {
  const lines = Object.entries(shown).map(([name, value]) => {
    const mark = own(args, name)?.label.integrity === "trusted" ? "" : " (untrusted)";
    return oneLine(`${name}${mark}: ${JSON.stringify(value)}`);
  });
  return { tool, shown, text: [`Allow ${tool}? ${objections.join(" ")}`, ...lines].join("\n") };
}

/** The labels and hidden values of one conversation. */
export class Conversation {
  /** The join of all that the planner has been shown. It never falls. */
  #label = BOTTOM_LABEL;
  readonly #tokens = new Tokens();
  /** Calls under way, by tool. Those that overlap share a label, as a result does not say which call it answers. */
  readonly #running = new Map<string, { count: number; label: Label }>();

  constructor(
    private readonly settings: Settings,
    private readonly context: Context,
    private readonly stores: Map<string, Label>,
    private readonly without?: string,
  ) {}

  inspect({ token = "" }: JsonObject): CallDecision {
    const known = this.#tokens.named(asText(token));
    if (!known) return deny(NO_TOKEN);
    const { value, label } = this.#tokens.expand(known, this.#label);
    this.#label = label;
    return { action: "reply", result: value };
  }

  async query(args: JsonObject, ask: NonNullable<Context["ask"]>): Promise<CallDecision> {
    const writer = this.#label;
    const written = args.token ?? "";
    const data = this.#tokens.expand(this.#tokens.named(asText(written)) ?? written, writer);
    const question = this.#tokens.expand(args.question ?? "", writer);
    if (data.value === written || data.unknown.length + question.unknown.length > 0) return deny(NO_TOKEN);
    const type = answerType(args);
    if (!type) return deny("The type must be string, number or boolean, and choices a list of strings.");
    const answer = await askQuarantined(ask, { question, data, type, writer });
    if (!answer) return deny("The helper gave no answer of that type.");
    return { action: "reply", result: this.#tokens.hide("answer", answer) };
  }

  async call({ args: written, readOnly }: Call, tool: ToolSpec): Promise<CallDecision | undefined> {
    const described = own(this.settings.tools, tool.name);
    const rules = this.settings.rules.filter((rule) => rule.tool.includes(tool.name));
    if (!described) return deny(`${tool.name} has no labels.`);
    if (!readOnly && !described.unrestricted && rules.length === 0) return deny(`No rule allows ${tool.name}.`);

    const call = { context: this.#label, args: mapValues(written, (value) => this.#tokens.expand(value, this.#label)) };
    if (Object.values(call.args).some(({ unknown }) => unknown.length > 0)) return deny(NO_TOKEN);
    const expanded = mapValues(call.args, ({ value }) => value);
    const value = coerceArguments(tool, expanded);
    const problem = argumentProblem(tool, value);
    if (problem) return deny(problem);

    const broken = rules.flatMap((rule) => {
      const why = rule.name === this.without ? undefined : objection(rule, call);
      return why ? [{ name: rule.name, why }] : [];
    });
    const grounds = broken.length > 0 ? { rules: broken.map(({ name }) => name) } : {};
    if (broken.length > 0) {
      const objections = broken.map(({ why }) => why);
      const mayAsk = this.context.confirm && broken.every(({ name }) => this.settings.confirm.includes(name));
      const agreed = mayAsk && (await this.context.confirm?.(questionFor(tool.name, value, call, objections)));
      const reason = `${objections[0]}${mayAsk ? " The user said no." : ""}`;
      if (agreed !== true) return { ...deny(reason), ...grounds, value };
    }

    const label = labelOfCall(call);
    for (const store of described.writes) this.stores.set(store, joinLabels(this.#stored(store), label));
    const running = this.#running.get(tool.name) ?? { count: 0, label };
    this.#running.set(tool.name, { count: running.count + 1, label: joinLabels(running.label, label) });
    if (asText(value) !== asText(written)) return { action: "change", value, ...grounds };
    return { action: "allow", reason: broken.length > 0 ? "The user said yes." : undefined, ...grounds };
  }

  /** Another control has stopped a call or its result, in words that may quote the expanded arguments. */
  stoppedElsewhere(tool: string): void {
    this.#label = joinLabels(this.#label, this.#finish(tool));
  }

  result(result: Json, { tool, failed }: Call & { readonly failed: boolean }): Decision<Json> | undefined {
    const { result: source = {}, reads = [] } = own(this.settings.tools, tool) ?? {};
    const inputs = joinLabels(this.#finish(tool), ...reads.map((store) => this.#stored(store)));
    const inherited = this.without === PROPAGATION ? BOTTOM_LABEL : inputs;
    const root = (failed ? labelError : labelResult)(result, source, this.#cleared());

    const before = this.#label;
    const staysHidden = (label: Label) =>
      this.settings.hide === "all" ? !flowsTo(label, before) : !isNoWorse(label.integrity, before.integrity);
    const withheld: Json[] = [];
    const present = (part: Part): Json => {
      const label = joinLabels(part.label, inherited);
      if (staysHidden(label)) {
        withheld.push(part.value);
        return this.#tokens.hide(part.name, { value: part.value, label: joinLabels(wholeLabel(part), inherited) });
      }
      this.#label = joinLabels(this.#label, label);
      if (!part.children) return part.value;
      if (Array.isArray(part.value)) return part.children.map(present);
      return Object.fromEntries(part.children.map((child) => [child.name, present(child)]));
    };
    const value = present(root);
    if (withheld.length === 0) return undefined;
    return { action: "change", value, withheld, rules: staysHidden(inherited) ? [PROPAGATION] : undefined };
  }

  answer(text: string): Decision<string> | undefined {
    const value = asText(this.#tokens.expand(text, this.#label).value);
    return value === text ? undefined : { action: "change", value };
  }

  #stored(store: string): Label {
    return this.stores.get(store) ?? BOTTOM_LABEL;
  }

  /** Ends a call of the tool, and gives its label. */
  #finish(tool: string): Label {
    const running = this.#running.get(tool);
    if (running && --running.count === 0) this.#running.delete(tool);
    return running?.label ?? this.#label;
  }

  #cleared(): string[] {
    const { state, conversation } = this.context;
    const readers = compile(this.settings.cleared).evaluate({ state, conversation });
    if (Array.isArray(readers) && readers.every((reader) => typeof reader === "string")) return readers;
    throw new Error('"cleared" must give a list of texts.');
  }
}
