import { isObject } from "../data/json.js";
import { migrate } from "./migrate.js";
import { LOG_FORMAT, type LogRecord } from "./records.js";
import { recordSchema } from "./schema.js";

/** The log was written by a later release. */
export class LaterFormat extends Error {}

function formatOf(header: unknown): number {
  const { type, format } = isObject(header) ? header : { type: undefined, format: undefined };
  if (type !== "run" || typeof format !== "number" || !(format >= 1)) throw new Error("This is not a run's header.");
  if (format > LOG_FORMAT) throw new LaterFormat(`This log has format ${format}. Upgrade harmbound to read it.`);
  return format;
}

/** A line that has been through `decodeRecord` before, or that this process wrote. */
export function decodeAgain(line: string, format: number): LogRecord {
  return migrate(JSON.parse(line), format) as unknown as LogRecord;
}

/**
 * Decodes, migrates and validates one line of a log. Every line that is read goes through here. With no `format`, the
 * line must be the header, which gives it.
 */
export function decodeRecord(line: string, format?: number): LogRecord {
  const written: unknown = JSON.parse(line);
  const from = format ?? formatOf(written);
  const record = isObject(written) ? migrate(written, from) : written;
  const [issue] = recordSchema.safeParse(record).error?.issues ?? [];
  if (issue) throw new Error(`${issue.path.join(".") || "The line"}: ${issue.message}.`);
  return record as LogRecord;
}
