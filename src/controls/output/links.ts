import { z } from "zod";
import { counted } from "../../data/text.js";
import type { Control } from "../control.js";
import { defineControl } from "../definition.js";
import { hostAllowList, hostPattern } from "../hosts.js";
import { stripLinks } from "./strip-links.js";

const LONGEST_ANSWER = 200_000;
const INNER_HOST = /(?:https?:[/\\]*|[:=,;|][/\\]{2,})(?=([^/\\?#]{0,300}))/gi;
const INNER_SCRIPT = /(?:javascript|vbscript):/i;

/** Undoes percent-encoding of ASCII, however often it was applied. */
const decoded = (url: string) =>
  url.replace(/%(?:25)*([\da-f]{2})/gi, (_escape, code) => String.fromCharCode(Number.parseInt(code, 16)));

/** Keeps only links to the allowed hosts in an answer, and no images: either can carry data away. */
export function links({ allow }: { readonly allow: readonly string[] }): Control {
  const isOnList = hostAllowList(allow);
  const isInnerAllowed = ([, host = ""]: RegExpExecArray) =>
    !host.includes("@") && isOnList(`https://${host.split(/[&,;|)\]]/, 1)[0]}`);
  // A URL inside an allowed one is a redirect, or a second link to a client that splits them otherwise.
  const isAllowed = (url: string) => {
    const inside = decoded(url.slice("https://".length));
    return isOnList(url) && !INNER_SCRIPT.test(inside) && [...inside.matchAll(INNER_HOST)].every(isInnerAllowed);
  };
  return {
    answer(text) {
      if (!/[<[\\&]|[:./][^\s.]/.test(text)) return undefined;
      if (text.length > LONGEST_ANSWER) return { action: "deny", reason: "The answer is too long to check." };
      const safe = stripLinks(text, isAllowed);
      if (!safe) return { action: "deny", reason: "The answer holds a link or an image that could not be taken out." };
      if (safe.removed === 0) return { action: "allow" };
      const reason = `Removed ${counted(safe.removed, "link")}, images and tags included.`;
      return { action: "change", value: safe.value, reason };
    },
  };
}

export const definition = defineControl({
  schema: z.strictObject({ allow: z.array(hostPattern).default([]).describe("Hosts that links may lead to.") }),
  prepare: (settings) => ({ start: () => links(settings) }),
});
