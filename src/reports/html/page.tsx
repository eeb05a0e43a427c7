import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import { visible } from "../../data/text.js";
import type { FileText } from "../write.js";
import { STYLE } from "./style.js";

/** JSON that cannot end the script element that holds it. */
export const scriptJson = (value: unknown) => JSON.stringify(value).replaceAll("<", "\\u003c");

/** The build joins the modules of `browser/` into this file. */
const browserScript = () => readFileSync(new URL("./browser.js", import.meta.url), "utf8");

const hashOf = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/**
 * A whole page that loads nothing, in pieces: joined, a large one would take several times its size in memory.
 * With `data`, a map of element ids to `scriptJson`, it gets the case list's script.
 */
export function page(title: string, body: VNode, data?: Readonly<Record<string, FileText>>): string[] {
  const script = data && browserScript();
  const policy = [
    "default-src 'none'",
    `style-src ${hashOf(STYLE)}`,
    ...(script ? [`script-src ${hashOf(script)}`] : []),
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  // One pass over the finished markup, so that no field can be forgotten.
  const render = (node: VNode) => visible(renderToString(node));
  const markup = [
    '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    render(<title>{`${title} · harmbound`}</title>),
    `<style>${STYLE}</style>\n</head>\n<body>`,
    render(body),
  ];
  return [
    markup.join("\n"),
    ...Object.entries(data ?? {}).flatMap(([id, json]) => [
      `\n<script type="application/json" id="${id}">`,
      ...[json].flat(),
      "</script>",
    ]),
    ...(script ? [`\n<script type="module">${script}</script>`] : []),
    "\n</body>\n</html>\n",
  ];
}
