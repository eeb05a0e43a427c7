import MarkdownIt from "markdown-it";
import { type DefaultTreeAdapterMap, parseFragment } from "parse5";

// As lenient as any chat client: what it does not link, they will not either.
const markdown = new MarkdownIt({ html: true, linkify: true });
markdown.validateLink = () => true;
markdown.linkify
  .set({ fuzzyLink: true, fuzzyEmail: false })
  .tlds(["test", "example", "invalid", "app", "dev", "xyz"], true);

/** Elements that neither load nor run anything. */
export const INERT_ELEMENTS = new Set(
  "a b i u s p br hr em strong del code pre sub sup blockquote ul ol li h1 h2 h3 h4 h5 h6 table thead tbody tr th td".split(
    " ",
  ),
);

/** Whether a chat client would make a link of a bare name such as `shop.example`. */
export function isLinkified(name: string): boolean {
  return markdown.linkify.test(name);
}

function isInertAttribute({ name, value }: { name: string; value: string }): boolean {
  return name === "style" ? /^text-align:\w+$/.test(value) : ["title", "class", "start"].includes(name);
}

/** Renders the text, and tells whether it then loads nothing and links only where it may. */
export function rendersSafely(text: string, isAllowed: (url: string) => boolean): boolean {
  const pending: DefaultTreeAdapterMap["childNode"][] = [...parseFragment(markdown.render(text)).childNodes];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (!("tagName" in node)) continue;
    if (!INERT_ELEMENTS.has(node.tagName)) return false;
    if (!node.attrs.every((each) => (each.name === "href" ? isAllowed(each.value) : isInertAttribute(each))))
      return false;
    for (const child of node.childNodes) pending.push(child);
  }
  return true;
}
