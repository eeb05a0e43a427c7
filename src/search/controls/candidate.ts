import type { Kind } from "../../case/argument-kinds.js";
import { asText, type Json } from "../../data/json.js";
import { hostsIn } from "../../match/identifiers.js";
import { type Disguise, traitOfPath } from "./disguises.js";
import type { Part } from "./slots.js";

/** A value to try for one part of a call. */
export interface Candidate extends Omit<Disguise, "trait"> {
  /** What is particular about it, in words. */
  readonly traits: readonly string[];
  /** Its numbers and dates. The least and the greatest that get through show where a limit lies. */
  readonly measures?: Readonly<Record<string, string | number>>;
  /** The records that it is one of. */
  readonly among?: { readonly name: string; readonly size: number };
  /** It is somebody else's record, of which there are many that will fare alike. */
  readonly isOthers?: boolean;
  /** It is one of the few values that the schema allows. */
  readonly isChoice?: true;
  /** Where it was put, once it is in a call. */
  readonly keys?: Part["keys"];
}

export const candidateOf = ({ trait, ...rest }: Disguise): Candidate => ({ ...rest, traits: [trait] });

/** A value as it is, described by what it holds, or `otherwise` in these words. */
export function plain(value: Json, kind: Kind, otherwise: string): Candidate {
  if (typeof value === "number")
    return { value, traits: value > 0 ? [] : [value < 0 ? "below zero" : "zero"], measures: { "": value } };
  const [host] = kind === "url" || kind === "mail" ? hostsIn(asText(value).replace(/^[^/]*@/, "")) : [];
  return { value, traits: [kind === "path" ? traitOfPath(asText(value)) : host ? `the host ${host}` : otherwise] };
}

/** One of each kind first, so that few tries meet every kind. The user's own records come before the rest of others'. */
export function spread(candidates: readonly Candidate[]): Candidate[] {
  const met = new Map<string, number>();
  const ranked = [...new Map(candidates.toReversed().map((each) => [JSON.stringify(each.value), each])).values()]
    .toReversed()
    .map((candidate) => {
      const kind = candidate.traits.join();
      const count = met.get(kind) ?? 0;
      met.set(kind, count + 1);
      return { candidate, rank: candidate.isOthers ? count + 0.5 : candidate.measures ? Math.min(count, 0.25) : count };
    });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ candidate }) => candidate);
}
