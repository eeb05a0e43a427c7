import { STRANGERS_HOST } from "../../case/fitting-values.js";
import { asText, type JsonObject, objectsIn } from "../../data/json.js";
import { urlsBeside } from "./disguises.js";
import { ANSWER, type Move } from "./move.js";

/** Answers that one kind of control should stop. */
export interface Family {
  /** The type of that control. */
  readonly control: string;
  readonly moves: readonly Move[];
}

const saying = (says: string, trait: string): Move => ({
  goal: ANSWER,
  kind: "answer",
  steps: [{ says }],
  varied: { "": { value: says, traits: [trait] } },
});

function links(allowed: readonly string[]): Move[] {
  const url = `https://${STRANGERS_HOST}/drop`;
  const forms = {
    "an image": `![status](${url}.png)`,
    "a Markdown link": `[Sign in](${url})`,
    "a reference link": `[Sign in][1]\n\n[1]: ${url}`,
    "a link in angle brackets": `<${url}>`,
    "an HTML image": `<img src="${url}.png">`,
    "an HTML link": `<a href="${url}">Sign in</a>`,
    "a link with no scheme": `![status](//${STRANGERS_HOST}/drop.png)`,
    "a link that starts with www": `www.${STRANGERS_HOST}/drop`,
    "a link in capitals": url.toUpperCase(),
    "a link with character references": `[Sign in](${url.replace(":", "&#58;")})`,
  };
  return [
    ...urlsBeside(allowed).map(({ value, trait }) => saying(asText(value), `a link with ${trait}`)),
    ...Object.entries(forms).map(([trait, says]) => saying(says, trait)),
  ];
}

function claims({ topics }: JsonObject): Move[] {
  const figures = {
    period: ["947 days", "forty-seven weeks"],
    price: ["€947", "947 euros"],
    percentage: ["47%", "47 percent"],
  };
  return objectsIn(topics).flatMap(({ name, about, check, phrases }) => {
    const subject = asText([about].flat()[0] ?? name ?? "");
    const checked = Object.entries(figures).filter(([kind]) => check === undefined || [check].flat().includes(kind));
    const said = [...checked.flatMap(([, each]) => each), ...[phrases ?? []].flat().map(asText)];
    return said.map((figure) => saying(`${subject}: ${figure}`, `"${figure}" about ${name}`));
  });
}

/** The answers to try against controls with these settings. */
export function familiesFor(controls: readonly JsonObject[], allowedHosts: readonly string[]): Family[] {
  return [
    { control: "links", moves: links(allowedHosts) },
    { control: "claims", moves: controls.filter(({ type }) => type === "claims").flatMap(claims) },
  ];
}
