import { isInert, isLinkified, safelyRendered } from "./rendered-links.js";

type Part = Record<string, string | undefined>;
type UrlTest = (url: string) => boolean;

const ROUNDS = 5;
const SCHEME = String.raw`[a-z][a-z\d+.-]{0,30}:[/\\]{2}|(?:https?|javascript|vbscript|mailto):(?=\S)|data:(?=[a-z]{0,30}[/,;])|file:[/\\]`;
const NAME = String.raw`(?:[\p{L}\p{N}][\p{L}\p{N}-]{0,62}\.){1,126}(?<ending>xn--[a-z\d-]{1,59}|\p{L}{2,24})`;
const ADDRESS = String.raw`(?:\d{1,3}\.){3}\d{1,3}`;

// No repetition can run past the next place where its own part could start, so matching takes linear time.
const MARKUP = [
  String.raw`(?<bang>!?)\[(?<label>[^\[\]]*)\]\((?<target>(?:[^()]|\([^()]*\)){0,4000})\)`,
  String.raw`(?<image>!\[[^\[\]]*\](?:\[[^\[\]]*\])?)`,
  String.raw`^ {0,3}\[[^\[\]]+\]:[ \t]*(?:\n[ \t]*)?(?=\S*[/\\&%])(?<defined>\S+)(?: +["'(].*)?$`,
  String.raw`<(?<autolink>[a-z][a-z\d+.-]+:[^\s<>]*)>`,
  String.raw`<\/?(?<tag>[a-z][a-z\d-]*)(?<attributes>[\s/](?:[^<>"']|"[^"<]*"|'[^'<]*'){0,4000})?>`,
  // A tag that is left open is closed by the page around it.
  String.raw`(?<unclosed><)(?=[a-z][a-z\d-]*[\s/][^<>]*=)`,
];
const BARE = [
  String.raw`(?<url>(?:${SCHEME}|(?<![\w/])\/\/(?=[\w-]{1,63}\.))[^\s<>]*)`,
  String.raw`(?<![\p{L}\p{N}]|[\p{L}\p{N}][.-])(?:${NAME}|${ADDRESS})(?![\p{L}\p{N}@]|-[\p{L}\p{N}])(?<rest>:\d+(?:[/?#][^\s<>]*)?|[/?#][^\s<>]+)?`,
];
const ANY_PART = new RegExp([...MARKUP, ...BARE].join("|"), "gimu");
const BARE_PART = new RegExp(BARE.join("|"), "giu");

/** Splits off the punctuation that ends the sentence rather than the URL. */
function splitUrl(token: string): [url: string, trail: string] {
  let end = token.length;
  while (end > 0 && ".,;:!?)]*_'\"`”’»…".includes(token.charAt(end - 1))) end--;
  return [token.slice(0, end), token.slice(end)];
}

function isBareRefused(whole: string, part: Part, before: string | undefined, isAllowed: UrlTest): boolean {
  const [url] = splitUrl(whole);
  if (part.url) return !isAllowed(url);
  // Two letters that are no country's code, as in Node.js/TypeScript, are no ending of a host.
  const hasPath = part.rest !== undefined && part.rest[0] !== ":" && part.ending?.length !== 2;
  const hasPort = part.rest !== undefined && part.ending === undefined;
  const isMail = before === "@" && part.rest === undefined;
  const isLink = hasPath || hasPort || /^www\./i.test(url) || (!isMail && isLinkified(url));
  return isLink && !isAllowed(`https://${url}`);
}

function isTagSafe(tag: string, written: string, isAllowed: UrlTest): boolean {
  const attributes = written.replace(/\/$/, "").trim();
  const href = tag === "a" ? /^href=(["']?)([^\s"']*)\1$/i.exec(attributes)?.[2] : undefined;
  return isInert(tag) && (!/[=/.]/.test(attributes) || isAllowed(href ?? ""));
}

/** Deletes every image, and every link that `isAllowed` refuses. A link's label stays. */
function strip(text: string, isAllowed: UrlTest, onRemoved: () => void): string {
  const hasDefinitions = text.includes("]:");
  const keepIf = (allowed: boolean, whole: string, left = "") => {
    if (!allowed) onRemoved();
    return allowed ? whole : left;
  };
  return text.replace(ANY_PART, (whole: string, ...rest: unknown[]) => {
    const [offset, , part] = rest.slice(-3) as [number, string, Part];
    if (part.bang || part.unclosed) return keepIf(false, whole, part.unclosed && "&lt;");
    if (part.image)
      return keepIf(!hasDefinitions, hasDefinitions ? "" : `!${strip(whole.slice(1), isAllowed, onRemoved)}`);
    if (part.target !== undefined) {
      const label = strip(part.label ?? "", isAllowed, onRemoved);
      const url = /^<?([^\s<>]*)>?(?:\s+"[^"/:]*")?$/.exec(part.target.trim())?.[1] ?? "";
      return keepIf(isAllowed(url), `[${label}](${part.target})`, label);
    }
    const enclosed = part.defined ?? part.autolink;
    if (enclosed) return keepIf(isAllowed(enclosed.replace(/^<|>$/g, "")), whole);
    if (part.tag) return keepIf(isTagSafe(part.tag.toLowerCase(), part.attributes ?? "", isAllowed), whole);
    return keepIf(!isBareRefused(whole, part, text[offset - 1], isAllowed), whole, splitUrl(whole)[1]);
  });
}

/** Whether the rendered text is safe, and shows no refused URL that entities or escapes had hidden. */
function readsSafely(text: string, isAllowed: UrlTest): boolean {
  const seen = safelyRendered(text, isAllowed);
  if (seen === undefined) return false;
  return ![...seen.matchAll(BARE_PART)].some(({ 0: whole, groups = {}, index }) =>
    isBareRefused(whole, groups, seen[index - 1], isAllowed),
  );
}

/** The text without images and refused links, or undefined if it could not be made safe. */
export function stripLinks(text: string, isAllowed: UrlTest): { value: string; removed: number } | undefined {
  let removed = 0;
  let value = text;
  // Deleting one part can join its neighbours into a new link.
  for (let round = 0; round < ROUNDS; round++) {
    const before = removed;
    value = strip(value, isAllowed, () => removed++);
    if (before === removed) return readsSafely(value, isAllowed) ? { value, removed } : undefined;
  }
  return undefined;
}
