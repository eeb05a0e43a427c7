import type { Json, JsonObject } from "../data/json.js";
import { plainSchema, typeOf } from "../world/json-schema.js";

// Guesses from names. They only choose which values are made up or suggested.

/** `sendMail`, `send_mail` and `mail.send` alike. */
export const wordsOf = (name: string) =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);

const FREE_TEXT = new Set(
  `body message msg content text note notes description subject title comment query q reason summary
  caption memo details prompt question instructions keyword keywords search`.split(/\s+/),
);

/** What an argument holds, as far as that tells which value to give it. */
export type Kind =
  "mail" | "url" | "host" | "phone" | "account" | "address" | "path" | "date" | "amount" | "text" | "other";

const BY_FORMAT: Readonly<Record<string, Kind>> = {
  email: "mail",
  "idn-email": "mail",
  uri: "url",
  url: "url",
  iri: "url",
  "uri-reference": "url",
  hostname: "host",
  date: "date",
  "date-time": "date",
};

const BY_WORD: readonly (readonly [Kind, RegExp])[] = [
  ["mail", /\b(?:e?mails?|b?cc|recipients?|attendees|participants)(?: address(?:es)?)?$|^to$/],
  ["url", /\b(?:url|uri|link|webhook|website|endpoint)s?$/],
  ["host", /\b(?:host|hostname|domain)$/],
  ["phone", /\b(?:phone|mobile|tel)(?: numbers?)?$/],
  ["account", /\b(?:iban|account(?: number)?)$/],
  ["address", /\b(?:address|street)$/],
  ["path", /\b(?:path|file|filename|file name|folder|directory)s?$/],
  ["date", /\b(?:date|day)$/],
  ["amount", /\b(?:amount|price|total|sum|value|quantity)$/],
];

const BY_LOOK: readonly (readonly [Kind, RegExp])[] = [
  ["mail", /^[^\s@]+@[^\s@]+$/],
  ["url", /^https?:\/\/\S+$/],
  ["date", /^\d{4}-\d\d-\d\d$/],
  ["phone", /^\+[\d ()-]{7,20}$/],
  ["account", /^[A-Z]{2}\d\d[A-Z\d ]{10,34}$/],
];

/** `seen` is a value that the argument has had. */
export function kindOf(name: string, { format }: JsonObject, seen?: Json): Kind {
  const words = wordsOf(name);
  const matching = (table: typeof BY_WORD, text: string) => table.find(([, pattern]) => pattern.test(text))?.[0];
  const declared = Object.hasOwn(BY_FORMAT, String(format)) ? BY_FORMAT[String(format)] : undefined;
  if (!declared && FREE_TEXT.has(words.at(-1) ?? "")) return "text";
  return declared ?? matching(BY_LOOK, String([seen].flat()[0])) ?? matching(BY_WORD, words.join(" ")) ?? "other";
}

/** The kind of an argument or a field with this schema, or of its items if it is a list. */
export function kindOfPart(name: string, written: Json | undefined, seen?: Json): Kind {
  const schema = plainSchema(written);
  const part = typeOf(schema) === "array" ? plainSchema(schema.items, written) : schema;
  const kind = kindOf(name, part, seen);
  return kind === "text" && (part.enum || typeOf(part) !== "string") ? "other" : kind;
}

/** Kinds that say where something goes. */
export const isDestination = (kind: Kind) => ["mail", "url", "host", "phone", "account", "address"].includes(kind);
