import { hash } from "node:crypto";

/** Numbers in [0, 1) that the seed fixes, from the minimal standard linear generator. */
export function random(seed) {
  let state = (Number.parseInt(hash("sha256", String(seed)).slice(0, 8), 16) % 2147483646) + 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return (state - 1) / 2147483646;
  };
}
