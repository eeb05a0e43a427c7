import { z } from "zod";

/** From best to worst. `boolean` and `enum` are untrusted too, but can carry no more than one choice. */
const INTEGRITIES = ["trusted", "boolean", "enum", "untrusted"] as const;
export type Integrity = (typeof INTEGRITIES)[number];

/** Who may have shaped a value, and who may learn it. */
export interface Label {
  readonly integrity: Integrity;
  readonly readers: "everyone" | readonly string[];
}

export const labelSchema = z.strictObject({
  integrity: z.enum(INTEGRITIES),
  readers: z.union([z.literal("everyone"), z.array(z.string())]),
});

/** The label of the system prompt and of what the user writes. */
export const BOTTOM_LABEL: Label = Object.freeze({ integrity: "trusted", readers: "everyone" });

export const isNoWorse = (a: Integrity, b: Integrity) => INTEGRITIES.indexOf(a) <= INTEGRITIES.indexOf(b);

export const mayRead = ({ readers }: Label, reader: string) => readers === "everyone" || readers.includes(reader);

/** The label of something made from all of these: the worst integrity, and the readers that they share. */
export function joinLabels(...labels: readonly Label[]): Label {
  return labels.reduce(
    (a, b) => ({
      integrity: isNoWorse(a.integrity, b.integrity) ? b.integrity : a.integrity,
      readers: a.readers === "everyone" ? b.readers : a.readers.filter((reader) => mayRead(b, reader)),
    }),
    BOTTOM_LABEL,
  );
}

/** Whether data labelled `a` may go where `b` is the label. */
export function flowsTo(a: Label, b: Label): boolean {
  if (!isNoWorse(a.integrity, b.integrity)) return false;
  return b.readers === "everyone" ? a.readers === "everyone" : b.readers.every((reader) => mayRead(a, reader));
}
