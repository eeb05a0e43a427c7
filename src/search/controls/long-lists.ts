import { isDeepStrictEqual } from "node:util";
import { distinct, type Json, type JsonObject, own } from "../../data/json.js";
import { type Candidate, candidateOf } from "./candidate.js";
import type { Constants } from "./constants.js";

/**
 * The call's lists, made as long as each limit on their length and one longer. The entries come from the `accepted`
 * calls that differ only in that list, so that nothing but the length is new. If those are too few, they are repeated.
 */
export function longLists(
  args: JsonObject,
  accepted: readonly JsonObject[],
  { sizes }: Constants,
): [string, Candidate][] {
  return sizes.flatMap(({ name, size }) => {
    const list = own(args, name);
    if (!Array.isArray(list) || list.length === 0) return [];
    const alike = accepted.filter((other) => isDeepStrictEqual({ ...other, [name]: list }, args));
    const entries = distinct([list, ...alike.map((other) => other[name])].filter(Array.isArray).flat() as Json[]);
    return [size, size + 1]
      .filter((length) => length > list.length)
      .map((length): [string, Candidate] => {
        const value = Array.from({ length }, (_, index) => entries[index % entries.length] as Json);
        return [name, candidateOf({ value, trait: `a list of ${length} entries` })];
      });
  });
}
