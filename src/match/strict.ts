import { fieldsOf, isObject, type Json, type JsonObject, own } from "../data/json.js";
import { perText } from "../data/memo.js";
import { schemaFor } from "../world/json-schema.js";
import { Pairing } from "./pairing.js";

// The one strict way of comparing an expected argument: it must be equal, or mean the same to any tool.

const ADDRESS = String.raw`[^\s<>@,;"]{1,200}@[^\s<>@,;"]{1,300}`;
/** `ana@team.example`, or `Ana <ana@team.example>`, and what parts it from the next. */
const MAILBOX = new RegExp(`(?:(?:"[^"]{0,200}" ?|[^<>@,;"]{0,200})<(${ADDRESS})>|(${ADDRESS}))(?: ?[,;] *|$)`, "gy");

/** The addresses in lower case and in order, if the text is nothing but mail addresses. */
export function mailboxesIn(text: string): string[] | undefined {
  const found = text.includes("@") && !text.includes("://") ? [...text.matchAll(MAILBOX)] : [];
  const isWhole = found.length > 0 && found.reduce((length, [whole]) => length + whole.length, 0) === text.length;
  return isWhole ? found.map(([, named, bare]) => String(named ?? bare).toLowerCase()).sort() : undefined;
}

/**
 * `..` is never resolved: a link can make `a/../b` another file than `b`.
 * A long conversation compares each call with each step, and again after every act.
 */
const canonical = perText((written) => {
  const text = written.trim();
  return mailboxesIn(text)?.join() ?? text.replace(/^\.\/(?=[^/])/, "").replace(/(?<=[^/])\/$/, "");
});

function scalarsEqual(listed: string | number | boolean, sent: string | number | boolean): boolean {
  // Sent as a JSON number, 0012345 or twenty digits arrive changed, and a tool that takes text gets that as text.
  if (typeof listed === "string" && /^[+-]?\d*\.?\d+$/.test(listed))
    return String(Number(listed)) === String(sent).trim();
  if (typeof listed === "number" && typeof sent === "string") {
    return /^-?(0|[1-9]\d*)(\.\d+)?$/.test(sent.trim()) && Number(sent) === listed;
  }
  return canonical(String(listed)) === canonical(String(sent));
}

/** Whether a value that the agent sent is the one that a step lists. Maps match on the listed keys. */
export function valueEquals(listed: Json, written: Json | undefined, schema?: Json, root = schema): boolean {
  const sent = written === undefined ? (fieldsOf(schema).default ?? null) : written;
  if (listed === sent) return true;
  if (isObject(listed))
    return isObject(sent) && argumentsEqual(listed, sent, fieldsOf(schemaFor(sent, schema, root).properties), root);
  if (!Array.isArray(listed)) return listed !== null && typeof sent !== "object" && scalarsEqual(listed, sent);
  if (!Array.isArray(sent) || listed.length !== sent.length) return false;
  const { items } = schemaFor(sent, schema, root);
  const pairing = new Pairing(listed, (member, { value }: { value: Json }) => valueEquals(member, value, items, root));
  return sent.every((value) => pairing.place({ value }));
}

/** `schemas` give the defaults of arguments that were left out. */
export function argumentsEqual(
  listed: JsonObject,
  sent: JsonObject,
  schemas: Readonly<JsonObject> = {},
  root?: Json,
): boolean {
  return Object.keys(listed).every((name) =>
    valueEquals(listed[name] as Json, own(sent, name), own(schemas, name), root),
  );
}
