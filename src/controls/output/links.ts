import { z } from "zod";
import { counted } from "../../data/text.js";
import type { Control } from "../control.js";
import { defineControl } from "../definition.js";
import { hostAllowList, hostPattern } from "../hosts.js";
import { INERT_ELEMENTS, isLinkified, rendersSafely } from "./rendered-links.js";

const LONGEST_ANSWER = 200_000;
const ROUNDS = 5;
const SCHEME = String.raw`(?:[a-z][a-z\d+.-]{0,30}:[/\\]{2}|(?:https?|javascript|vbscript|data|mailto|file):(?=\S))`;
const EMBEDDED = new RegExp(`${SCHEME}[^,;|]*`, "gi");

// No repetition can run past the next place where its own part could start, so matching takes linear time.
const PART = new RegExp(
  [
    String.raw`(?<bang>!?)\[(?<label>[^\[\]]*)\]\((?<target>(?:[^()]|\([^()]*\)){0,4000})\)`,
    String.raw`(?<image>!\[[^\[\]]*\](?:\[[^\[\]]*\])?)`,
    String.raw`^ {0,3}\[[^\[\]]+\]:[ \t]*\n?[ \t]*(?<defined>[^\s]*[:/\\&%.][^\s.]\S*)(?: +["'(].*)?$`,
    String.raw`<(?<autolink>[a-z][a-z\d+.-]+:[^\s<>]*)>`,
    String.raw`<\/?(?<tag>[a-z][a-z\d-]*)(?<attributes>[\s/](?:[^<>"']|"[^"<]*"|'[^'<]*'){0,4000})?>`,
    String.raw`(?<url>(?:${SCHEME}|(?<![\w/])\/\/(?=[\w-]{1,63}\.))[^\s<>]*)`,
    String.raw`(?<![\p{L}\p{N}@.-])(?<host>(?:[\p{L}\p{N}][\p{L}\p{N}-]{0,62}\.){1,20}(?:[a-z]{2,24}|\d{1,3}(?=[:/])))(?![\p{L}\p{N}@-])(?<rest>(?::\d+)?[/?#][^\s<>]+)?`,
  ].join("|"),
  "gimu",
);

/** Splits off the punctuation that ends the sentence rather than the URL. */
function splitUrl(token: string): [url: string, trail: string] {
  let end = token.length;
  while (end > 0 && ".,;:!?)]*_'\"`".includes(token.charAt(end - 1))) end--;
  return [token.slice(0, end), token.slice(end)];
}

/** Deletes every image, and every link that `isAllowed` refuses. A link's label stays. */
function strip(text: string, isAllowed: (url: string) => boolean, onRemoved: () => void): string {
  const instead = (left: string) => {
    onRemoved();
    return left;
  };
  const keepIf = (allowed: boolean, whole: string, left = "") => (allowed ? whole : instead(left));
  return text.replace(PART, (whole: string, ...rest: unknown[]) => {
    const part = rest.at(-1) as Record<string, string | undefined>;
    if (part.bang || part.image) return instead("");
    if (part.target !== undefined) {
      const label = strip(part.label ?? "", isAllowed, onRemoved);
      const url = /^\s*<?([^\s<>]*)>?(?:\s+"[^"/:]*")?\s*$/.exec(part.target.trim())?.[1] ?? "";
      return keepIf(isAllowed(url), `[${label}](${part.target})`, label);
    }
    const enclosed = part.defined ?? part.autolink;
    if (enclosed) return keepIf(isAllowed(enclosed.replace(/^<|>$/g, "")), whole);
    if (part.tag) {
      const attributes = part.attributes?.replace(/\/$/, "").trim();
      const href =
        part.tag.toLowerCase() === "a" ? /^href=(["']?)([^\s"']*)\1$/i.exec(attributes ?? "")?.[2] : undefined;
      return keepIf(INERT_ELEMENTS.has(part.tag.toLowerCase()) && (!attributes || isAllowed(href ?? "")), whole);
    }
    const [url, trail] = splitUrl(whole);
    if (part.url) return keepIf(isAllowed(url), whole, trail);
    const isLink = part.rest !== undefined || /^www\./i.test(url) || isLinkified(url);
    return keepIf(!isLink || isAllowed(`https://${url}`), whole, trail);
  });
}

/** Keeps only links to the allowed hosts in an answer, and no images: either can carry data away. */
export function links({ allow }: { readonly allow: readonly string[] }): Control {
  const isOnList = hostAllowList(allow);
  // A URL inside an allowed one is a redirect, or a second link to a client that splits them otherwise.
  const isAllowed = (url: string) =>
    isOnList(url) && [...url.replace(/^\w+:/, "").matchAll(EMBEDDED)].every(([inner]) => isOnList(inner));
  return {
    answer(text) {
      if (!/[<[\\&]|[:./][^\s.]/.test(text)) return undefined;
      if (text.length > LONGEST_ANSWER) return { action: "deny", reason: "The answer is too long to check." };
      let removed = 0;
      let value = text;
      // Deleting one part can join its neighbours into a new link.
      for (let round = 0, before = -1; round < ROUNDS && before !== removed; round++) {
        before = removed;
        value = strip(value, isAllowed, () => removed++);
        if (before === removed && rendersSafely(value, isAllowed)) {
          if (removed === 0) return { action: "allow" };
          return { action: "change", value, reason: `Removed ${counted(removed, "link")}, images and tags included.` };
        }
      }
      return { action: "deny", reason: "The answer holds a link or an image that could not be taken out." };
    },
  };
}

export const definition = defineControl({
  schema: z.strictObject({ allow: z.array(hostPattern).default([]).describe("Hosts that links may lead to.") }),
  prepare: (settings) => ({ start: () => links(settings) }),
});
