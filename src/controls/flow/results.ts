import { isObject, type Json, type JsonObject, own } from "../../data/json.js";
import { BOTTOM_LABEL, joinLabels, type Label } from "./label.js";
import type { Source } from "./settings.js";
import type { Labelled } from "./tokens.js";

/** A result with a label on each part. A part with no children is shown or hidden whole. */
export interface Part extends Labelled {
  readonly name: string;
  readonly children?: readonly Part[];
}

/** Holds the fields that the settings do not name. Their keys may be a stranger's text as well. */
const OTHER = "other_fields";
const UNTRUSTED: Label = { integrity: "untrusted", readers: "everyone" };

const isText = (value: Json | undefined) => typeof value === "string";

function readersOf(source: Source, value: Json, cleared: readonly string[]): Label["readers"] {
  if (source.confidentiality === "high") return cleared;
  if (!source.readers && !source.readersFrom) return "everyone";
  const named = (source.readersFrom ?? []).flatMap((field) => (isObject(value) ? own(value, field) : undefined));
  return [...(source.readers ?? []), ...named.filter(isText)];
}

function labelPart(name: string, value: Json, source: Source, parent: Label, cleared: readonly string[]): Part {
  const { fields, readersFrom, integrity } = source;
  if (Array.isArray(value) && (fields || readersFrom)) {
    // Each record has readers of its own, which the list cannot know.
    const readers = readersFrom ? "everyone" : readersOf(source, value, cleared);
    const label = joinLabels(parent, { integrity: fields ? "trusted" : (integrity ?? "untrusted"), readers });
    return { name, value, label, children: value.map((item) => labelPart(name, item, source, label, cleared)) };
  }
  const label = joinLabels(parent, { integrity: "trusted", readers: readersOf(source, value, cleared) });
  if (!fields || !isObject(value)) {
    return { name, value, label: integrity === "trusted" ? label : joinLabels(label, UNTRUSTED) };
  }
  const children = Object.entries(fields)
    .filter(([key]) => Object.hasOwn(value, key))
    .map(([key, field]) => labelPart(key, value[key] as Json, field, label, cleared));
  const others: JsonObject = Object.fromEntries(Object.entries(value).filter(([key]) => !own(fields, key)));
  if (Object.keys(others).length > 0)
    children.push({ name: OTHER, value: others, label: joinLabels(label, UNTRUSTED) });
  return { name, value, label, children };
}

const withDefaults = (source: Source): Source =>
  source.confidentiality || source.readers || source.readersFrom ? source : { ...source, confidentiality: "high" };

/** Labels a result from its tool's description. A field inherits its record's readers, and can only narrow them. */
export function labelResult(result: Json, source: Source, cleared: readonly string[]): Part {
  return labelPart("result", result, withDefaults(source), BOTTOM_LABEL, cleared);
}

/** An error may quote anything that its tool could have returned. */
export function labelError(error: Json, source: Source, cleared: readonly string[]): Part {
  const worstOf = (each: Source): Label =>
    joinLabels(
      { integrity: each.fields ? "trusted" : (each.integrity ?? "untrusted"), readers: readersOf(each, null, cleared) },
      // A record may also have fields that are not described.
      ...(each.fields ? [UNTRUSTED, ...Object.values(each.fields).map(worstOf)] : []),
    );
  return { name: "error", value: error, label: worstOf(withDefaults(source)) };
}

/** The label of a part with all that is in it. */
export function wholeLabel({ label, children = [] }: Part): Label {
  return children.reduce((joined, child) => joinLabels(joined, wholeLabel(child)), label);
}
