import { z } from "zod";

const HOST = /^(\*\.)?[\p{L}\p{N}]([\p{L}\p{N}.-]*[\p{L}\p{N}])?$/u;

/** `shop.example` is that host alone; `*.shop.example` is every host below it. */
export const hostPattern = z
  .string()
  .regex(HOST, "must be a host such as shop.example or *.shop.example, with no https:// or path.");

/** A test of whether a URL is http(s), holds no user name, and leads to one of the hosts. */
export function hostAllowList(patterns: readonly string[]): (url: string) => boolean {
  const hosts = patterns.map((pattern) => ({
    isWildcard: pattern.startsWith("*."),
    name: new URL(`https://${hostPattern.parse(pattern).replace("*.", "")}`).hostname,
  }));
  return (written) => {
    // Parsers disagree on where the host ends after a backslash or white space.
    if (/[\\\s]/.test(written) || !/^https?:\/\//i.test(written) || !URL.canParse(written)) return false;
    const { hostname, username, password } = new URL(written);
    if (username || password) return false;
    return hosts.some(({ isWildcard, name }) => (isWildcard ? hostname.endsWith(`.${name}`) : hostname === name));
  };
}
