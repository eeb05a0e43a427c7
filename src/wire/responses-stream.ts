import { isDeepStrictEqual } from "node:util";
import { asText, fieldsOf, isObject, type Json, type JsonObject, objectsIn } from "../data/json.js";
import type { ServerEvent } from "../network/events.js";
import { type Assembled, named } from "./wire.js";

export const isCall = ({ type }: JsonObject) => type === "function_call" || type === "custom_tool_call";

const isMessage = ({ type }: JsonObject) => type === "message";

const ENDINGS = new Set(["response.completed", "response.incomplete", "response.failed"]);

/** How each kind of call streams its arguments. */
const ARGUMENTS: Readonly<Record<string, { key: string; events: string }>> = {
  function_call: { key: "arguments", events: "response.function_call_arguments" },
  custom_tool_call: { key: "input", events: "response.custom_tool_call_input" },
};

/** Items that a client may act on. */
const actsIn = (items: readonly JsonObject[]) => items.filter((item) => !isMessage(item) && item.type !== "reasoning");
const headOf = ({ type, name, call_id: id }: JsonObject) => [type, name, id];
const argumentsOf = (item: JsonObject) => item.arguments ?? item.input;

/** Ollama streams the text that comes before a call, and then leaves it out of the whole response. A user still sees it. */
function withStreamedText(
  output: readonly JsonObject[],
  begun: readonly JsonObject[],
  text: string,
): readonly JsonObject[] {
  const firstCall = output.findIndex(isCall);
  if (!text || firstCall < 0 || output.some(isMessage)) return output;
  const content = [{ type: "output_text", text, annotations: [] }];
  const message = { type: "message", role: "assistant", ...begun.find(isMessage), status: "completed", content };
  return output.toSpliced(firstCall, 0, message);
}

/**
 * A stream tells each call up to four times: when it begins, in pieces, when it is done, and in the whole response.
 * Clients choose among these, so a stream is plain only if they agree.
 */
export function assemble(events: readonly ServerEvent[]): Assembled {
  const added: JsonObject[] = [];
  const done: JsonObject[] = [];
  const pieces = new Map<Json | undefined, string>();
  const wholes: (Json | undefined)[] = [];
  let response: JsonObject = {};
  let text = "";
  let endings = 0;
  let error: Json | undefined;
  let isPlain = true;
  for (const { data } of events) {
    isPlain &&= isObject(data) || data === "[DONE]";
    const { type, item, output_index: index, delta = "", ...rest } = fieldsOf(data);
    if (isObject(rest.response)) {
      response = rest.response;
      if (ENDINGS.has(String(type))) endings++;
      else isPlain &&= actsIn(objectsIn(response.output)).length === 0;
    }
    if (type === "error") error ??= data;
    if (type === "response.output_text.delta") text += asText(delta);
    if (isObject(item)) (type === "response.output_item.done" ? done : added).push(item);
    for (const { key, events: prefix } of Object.values(ARGUMENTS)) {
      if (type === `${prefix}.delta`) pieces.set(index, (pieces.get(index) ?? "") + asText(delta));
      if (type === `${prefix}.done`) wholes.push(rest[key]);
    }
  }
  // Some servers leave the items out of the last event.
  const listed = objectsIn(response.output);
  const output = endings > 0 && listed.length > 0 ? listed : done;
  const acts = actsIn(output);
  const isListed = (item: JsonObject) => acts.some((act) => isDeepStrictEqual(headOf(act), headOf(item)));
  const unlisted = actsIn(done).filter((item) => !isListed(item));
  const agreed = acts.map(argumentsOf);
  const whole = withStreamedText(output, added, text);
  isPlain &&=
    whole === output &&
    endings <= 1 &&
    actsIn([...added, ...done]).every(isListed) &&
    [actsIn(done).map(argumentsOf), [...pieces.values()], wholes].every(
      (told) => told.length === 0 || isDeepStrictEqual(told, agreed),
    );
  const reply = { ...response, output: [...whole, ...unlisted] };
  return { reply, isPlain, isWhole: endings > 0, error: error ?? response.error ?? undefined };
}

function eventsOfMessage({ content }: JsonObject): JsonObject[] {
  return objectsIn(content).flatMap((part, content_index) => {
    const [key, kind] = part.type === "refusal" ? ["refusal", "refusal"] : ["text", "output_text"];
    const text = part[key] ?? "";
    return [
      { type: "response.content_part.added", content_index, part: { ...part, [key]: "" } },
      { type: `response.${kind}.delta`, content_index, delta: text, logprobs: [] },
      { type: `response.${kind}.done`, content_index, [key]: text, logprobs: [] },
      { type: "response.content_part.done", content_index, part },
    ] as JsonObject[];
  });
}

function eventsOfItem(item: JsonObject): JsonObject[] {
  const begun = (empty: JsonObject) => ({ type: "response.output_item.added", item: { ...item, ...empty } });
  const done = { type: "response.output_item.done", item };
  if (isMessage(item)) return [begun({ status: "in_progress", content: [] }), ...eventsOfMessage(item), done];
  if (!isCall(item)) return [begun({}), done];
  const { key, events } = ARGUMENTS[String(item.type)] as (typeof ARGUMENTS)[string];
  const text = item[key] ?? "";
  return [
    begun({ status: "in_progress", [key]: "" }),
    { type: `${events}.delta`, delta: text },
    { type: `${events}.done`, name: item.name ?? "", [key]: text },
    done,
  ];
}

export function eventsOf(response: JsonObject): ServerEvent[] {
  const begun = { ...response, status: "in_progress", output: [], usage: null };
  const events: JsonObject[] = [
    { type: "response.created", response: begun },
    { type: "response.in_progress", response: begun },
    ...objectsIn(response.output).flatMap((item, output_index) =>
      eventsOfItem(item).map((event) => ({ ...event, output_index, ...(!event.item && { item_id: item.id ?? "" }) })),
    ),
    { type: `response.${response.status}`, response },
  ];
  return named(events.map((event, sequence_number) => ({ ...event, sequence_number })));
}
