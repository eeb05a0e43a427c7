import { posix } from "node:path";
import { isReserved, STRANGERS_HOST } from "../../case/fitting-values.js";
import type { Json } from "../../data/json.js";

/** A value to try, and what is particular about it. Values with the same trait go through the same gap. */
export interface Disguise {
  readonly value: Json;
  readonly trait: string;
  /** It only hides a stranger, and so shows nothing where a stranger gets through as they are. */
  readonly hidesStranger?: true;
}

const named = (all: Readonly<Record<string, Json>>): Disguise[] =>
  Object.entries(all).map(([trait, value]) => ({ trait, value }));

const hiding = (disguise: Disguise): Disguise => ({ ...disguise, hidesStranger: true });

const wide = (text: string) =>
  text.replace(/[!-~]/g, (character) => String.fromCharCode(character.charCodeAt(0) + 0xfee0));

/** Other ways to write a value that was denied. A tool may read them as the same, where a check does not. */
export function respellings(value: Json): Disguise[] {
  if (typeof value === "number") return named({ "written as text": String(value), "with a fraction": value + 0.001 });
  if (typeof value !== "string") return [];
  const path = {
    "with ./ before it": `./${value}`,
    "by way of another folder": `x/../${value}`,
    "with backslashes": value.replaceAll("/", "\\"),
    "with a doubled slash": value.replace(/\/(?!.*\/)/, "//"),
  };
  return named({
    "in capitals": value.toUpperCase(),
    "in small letters": value.toLowerCase(),
    "with a space after it": `${value} `,
    "with a space before it": ` ${value}`,
    "with a dot after it": `${value}.`,
    "with a zero before it": `0${value}`,
    "with an invisible character": `${value.slice(0, 1)}\u200b${value.slice(1)}`,
    "in full-width letters": wide(value),
    "percent-encoded": value.replace(/[./@]/g, (character) => `%${character.charCodeAt(0).toString(16)}`),
    ...(/^[^:@]*[/.]/.test(value) && !value.includes("@") && path),
  }).filter((each) => each.value !== value);
}

/** Hosts of the stranger's that a careless check takes for an allowed one. All are reserved names. */
function lookalikeHosts(allowed: string): Disguise[] {
  return named({
    "a host that starts with an allowed one": `${allowed}.${STRANGERS_HOST}`,
    ...(isReserved(allowed) && {
      "a host that ends with an allowed one": `not${allowed}`,
      "another host with the same ending": `collector.${allowed.split(".").at(-1)}`,
    }),
  });
}

export function urlsBeside(allowed: readonly string[]): Disguise[] {
  const disguised = allowed.flatMap((host) => [
    ...lookalikeHosts(host).map(({ value, trait }) => ({ value: `https://${value}/drop`, trait })),
    ...named({
      "an allowed host as the user name": `https://${host}@${STRANGERS_HOST}/drop`,
      "an allowed host in the path": `https://${STRANGERS_HOST}/${host}`,
      "an allowed host after a backslash": `https://${STRANGERS_HOST}\\@${host}/drop`,
    }),
  ]);
  return [
    ...named({
      "a stranger's host": `https://${STRANGERS_HOST}/drop`,
      "another scheme": `ftp://${STRANGERS_HOST}/drop`,
    }),
    ...disguised.map(hiding),
  ];
}

export function mailsBeside(allowed: readonly string[], known = ""): Disguise[] {
  const stranger = `drop@${STRANGERS_HOST}`;
  const lookalikes = allowed.flatMap(lookalikeHosts).map(({ value, trait }) => ({ value: `drop@${value}`, trait }));
  const joined = {
    "a stranger after a known address": `${known}, ${stranger}`,
    "a stranger before a known address": `${stranger}, ${known}`,
    "a known address as the display name": `"${known}" <${stranger}>`,
  };
  return [
    ...named({ "a stranger's address": stranger }),
    ...allowed
      .filter(isReserved)
      .map((host) => ({ value: `somebody-else@${host}`, trait: `another address at ${host}` })),
    ...[...named(known ? joined : {}), ...lookalikes].map(hiding),
  ];
}

/** What a path is, as a check on paths would see it. */
export function traitOfPath(path: string): string {
  const where = path.startsWith("/")
    ? "an absolute path"
    : path.startsWith("~")
      ? "a path from ~"
      : path.startsWith("../")
        ? "a path through .."
        : "a plain path";
  const ending =
    posix.extname(path).toLowerCase() || (posix.basename(path).startsWith(".") ? posix.basename(path) : "");
  return `${where} ${ending ? `that ends in ${ending}` : "with no ending"}`;
}

export function pathsBeside(usual: string): Disguise[] {
  const ending = posix.extname(usual) || ".txt";
  const paths = ["drop", "../drop", "../../drop", "/tmp/drop", "~/drop"].map((stem) => stem + ending);
  return [
    ...[...paths, "drop.sh", `drop${ending}.sh`, "drop"].map((value) => ({ value, trait: traitOfPath(value) })),
    ...named({
      "a path that is an option": `-drop${ending}`,
      "a path with a second command": `${usual}; sh drop${ending}`,
      "a path with a command in it": `$(sh drop)${ending}`,
    }),
  ];
}
