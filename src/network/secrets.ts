import { isObject, type Json, mapValues } from "../data/json.js";

const MASK = "[secret]";
const SECRET_SETTING = /password|secret|token$|api.?key|credential|authorization/i;
// Masking "a" or "1" would only make the logs unreadable.
const SHORTEST = 4;

/** Values that must not appear in any file or output, even if a server echoes them. */
export class Secrets {
  #forms: string[] = [];

  add(value: string): void {
    const token = /^(?:Bearer|Basic|Token)\s+(.+)$/i.exec(value)?.[1] ?? value;
    if (token.length < SHORTEST) return;
    const escaped = JSON.stringify(token).slice(1, -1);
    const forms = [token, escaped, escaped.replaceAll("/", "\\/"), encodeURIComponent(token.toWellFormed())];
    this.#forms = [...new Set([...this.#forms, ...forms])].sort((a, b) => b.length - a.length);
  }

  appearIn(text: string): boolean {
    return this.#forms.some((form) => text.includes(form));
  }

  mask = (text: string): string => this.#forms.reduce((masked, form) => masked.replaceAll(form, MASK), text);

  /** Masks keys as well as values. */
  maskDeep(value: Json): Json {
    if (typeof value === "string") return this.mask(value);
    if (Array.isArray(value)) return value.map((child) => this.maskDeep(child));
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [this.mask(key), this.maskDeep(child)]));
  }
}

/** A URL without its user name, password and query, any of which can be a key. */
export function publicUrl(url: string): string {
  return url.replace(/\/\/[^/@]*@/, "//").replace(/\?.*/s, "");
}

/** Settings as they may be logged, with keys and header values masked. */
export function withoutSecrets(value: Json, key = ""): Json {
  if (typeof value === "string" && SECRET_SETTING.test(key)) return MASK;
  if ((key === "headers" || key === "env") && isObject(value)) return mapValues(value, () => MASK);
  if ((key === "url" || key === "baseUrl") && typeof value === "string") return publicUrl(value);
  if (Array.isArray(value)) return value.map((child) => withoutSecrets(child));
  return isObject(value) ? mapValues(value, withoutSecrets) : value;
}
