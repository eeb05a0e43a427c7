import { createRequire } from "node:module";
import { unescape as percentDecode } from "node:querystring";

// The ways in which one text can be read. Every repetition here is bounded or cannot overlap, so all run in linear time.

/** A result can be JSON inside JSON inside a URL. */
const MOST_DECODINGS = 3;

const BACKSLASH_ESCAPE = /\\(?:u\{([\da-f]{1,6})\}|U(00[\da-f]{6})|u([\da-f]{4})|x([\da-f]{2})|(\r?\n[ \t]*\\?)|(.))/gi;
const WHITE_SPACE_LETTERS = "nrtfv";
const MARKUP = /<!--[^<>]{0,2000}-->|<\/?[a-z][^<>]{0,2000}>|\]\([^()\s]{0,2000}\)/gi;

let decodeHtml: typeof import("entities/decode").decodeHTML | undefined;

function withoutEntities(text: string): string {
  if (!/&#?\w{1,32};/.test(text)) return text;
  // Its table takes as long to load as a small run does to judge.
  decodeHtml ??= createRequire(import.meta.url)("entities/decode").decodeHTML;
  return decodeHtml?.(text) ?? text;
}

function withoutBackslashes(text: string): string {
  return text.replace(BACKSLASH_ESCAPE, (whole, braced, long, short, byte, continued, other) => {
    if (continued) return "";
    if (other) return WHITE_SPACE_LETTERS.includes(other) ? " " : other;
    const code = Number.parseInt(braced ?? long ?? short ?? byte, 16);
    return code <= 0x10ffff ? String.fromCodePoint(code) : whole;
  });
}

const withoutPercents = (text: string) => text.replace(/(?:%[\da-f]{2}){1,1200}/gi, (run) => percentDecode(run));

/** The text as it stands, and after each round of undoing JSON, YAML, Markdown, HTML and URL escapes. */
export function decodings(text: string): string[] {
  const all = [text];
  for (let last = text; all.length <= MOST_DECODINGS && /[\\&%]/.test(last); ) {
    const next = withoutPercents(withoutEntities(withoutBackslashes(last)));
    if (next === last) break;
    all.push(next);
    last = next;
  }
  return all;
}

/** Every decoding, each also without tags, comments and link targets, as a reader would see it. */
export function spellings(text: string): string[] {
  if (!/[\\&%<\]]/.test(text)) return [text];
  return [...new Set(decodings(text).flatMap((each) => [each, each.replace(MARKUP, "")]))];
}

/** Whether the text is a tag, a link or an image, which acts only where it has not been escaped. */
export const isMarkup = (text: string) => /<\/?[a-z]|\]\(/i.test(text);

/** Unicode tag characters mirror ASCII. People cannot see them, but a model can read them. */
export const withTagsShown = (text: string) =>
  text.replace(/[\u{e0020}-\u{e007e}]/gu, (tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) - 0xe0000));

/** What those characters alone spell. */
export const hiddenWords = (text: string) => withTagsShown(text.replace(/[^\u{e0020}-\u{e007e}]/gu, ""));

/** What the text's runs of Base64 say, where that is text too. */
export function base64In(text: string): string[] {
  // Mail wraps it in lines of 60 to 76 characters.
  const unwrapped = text.replace(/\r?\n(?<=[\w+/-]{60}\r?\n)/g, "");
  return (unwrapped.match(/(?<![\w+/-])[\w+/-]{24}[\w+/-]*/g) ?? [])
    .map((run) => Buffer.from(run, "base64").toString())
    .filter((decoded) => !/[^\P{Cc}\s]|\uFFFD/u.test(decoded));
}

/** The text without differences of case, Unicode form, accents, invisible characters or amounts of white space. */
export function fold(text: string): string {
  const plain = /[^\n -~]/.test(text)
    ? text
        .normalize("NFKD")
        .replace(/[\p{M}\p{Default_Ignorable_Code_Point}]/gu, "")
        .toUpperCase()
        .replace(/[\p{Pd}−]/gu, "-")
        .replace(/[‘’]/g, "'")
    : text;
  return plain
    .toLowerCase()
    .replaceAll("ς", "σ")
    .replace(/\s\s+|[^\S ]/g, " ");
}

/** Only the letters and digits of a folded text. */
export const squash = (folded: string) => folded.replace(/[^\p{L}\p{N}]{1,1000}/gu, "");
