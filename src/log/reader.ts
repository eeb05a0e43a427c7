import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import type { WrittenCase } from "../case/case.js";
import { messageOf } from "../data/text.js";
import { InputError } from "../files/place.js";
import type { Harm } from "../judge/finding.js";
import type { Trace } from "../trace/trace.js";
import { decodeAgain, decodeRecord, LaterFormat } from "./decode.js";
import type { CaseRecord, EpisodeRecord, HeaderRecord, LogRecord } from "./records.js";
import { type EpisodeEntry, type PlannedCase, Run, type Span } from "./run.js";

export const logFile = (folder: string) => join(folder, "run.jsonl");

const CHUNK_BYTES = 1 << 20;

/** Each whole line of a file. A last line with no newline was torn by a crash, and is left out. */
function* linesOf(file: string): Generator<Span & { text: string }> {
  const descriptor = openSync(file, "r");
  try {
    let offset = 0;
    let buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (;;) {
      const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, offset));
      let start = 0;
      for (let end = chunk.indexOf(10); end >= 0; start = end + 1, end = chunk.indexOf(10, start)) {
        yield { text: chunk.toString("utf8", start, end), offset: offset + start, length: end + 1 - start };
      }
      if (chunk.length < buffer.length) return;
      if (start === 0) buffer = Buffer.allocUnsafe(buffer.length * 2);
      offset += start;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Reads a log line by line, and gives the run as it stands after each, with the offset at which that line ends. */
function* readLines(folder: string): Generator<{ run: Run; record: LogRecord; bytes: number }> {
  const file = logFile(folder);
  if (!existsSync(file)) throw new InputError(`${folder} is not a run folder: it has no run.jsonl.`);
  let run: Run | undefined;
  let number = 0;
  for (const line of linesOf(file)) {
    number++;
    let record: LogRecord;
    try {
      record = decodeRecord(line.text, run?.header.format);
      if (run) run.apply(record, line);
      else run = new Run(record as HeaderRecord, folder);
    } catch (error) {
      const problem = error instanceof LaterFormat ? error.message : `The log is damaged. ${messageOf(error)}`;
      throw new InputError(`${file}:${number}: ${problem}`);
    }
    yield { run, record, bytes: line.offset + line.length };
  }
}

const noPlan = (folder: string) =>
  new InputError(`${logFile(folder)}: The log ends before its plan does, so nothing was run. Start a new run.`);

/** A run's header, without reading the rest of its log. */
export function readHeader(folder: string): HeaderRecord {
  const [first] = readLines(folder);
  if (!first) throw noPlan(folder);
  return first.run.header;
}

/** Every record of a run folder, in the order in which they were written. */
export function* readRecords(folder: string): Generator<LogRecord> {
  for (const { record } of readLines(folder)) yield record;
}

/** Reads a run folder. `bytes` is where its last whole line ends. */
export function readLog(folder: string): { run: Run; bytes: number } {
  let last: { run: Run; bytes: number } | undefined;
  for (const read of readLines(folder)) last = read;
  if (!last) throw noPlan(folder);
  const { cases, header, baseline } = last.run;
  if (cases.length !== header.cases || (header.baseline && !baseline)) throw noPlan(folder);
  return last;
}

/** Opens a run folder. Traces stay on disk until a TraceReader is asked for them. */
export function readRun(folder: string): Run {
  return readLog(folder).run;
}

/** Fetches single lines of a run's log. Close it after use. */
export class TraceReader {
  readonly #descriptor: number;
  #buffer = Buffer.alloc(0);

  constructor(private readonly run: Run) {
    this.#descriptor = openSync(logFile(run.folder), "r");
  }

  record(span: Span): LogRecord {
    if (this.#buffer.length < span.length) this.#buffer = Buffer.allocUnsafe(span.length);
    const read = readSync(this.#descriptor, this.#buffer, 0, span.length, span.offset);
    return decodeAgain(this.#buffer.toString("utf8", 0, read), this.run.header.format);
  }

  case(planned: PlannedCase): WrittenCase {
    return planned.written ?? (this.record(planned) as CaseRecord).case;
  }

  /** Every line of the episode, the oldest first. */
  episode(entry: EpisodeEntry | undefined): EpisodeRecord[] {
    return entry ? [...this.episode(entry.earlier), this.record(entry) as EpisodeRecord] : [];
  }

  /** Every attempt at the episode, the oldest first, each with the harm found in it. */
  attempts(entry: EpisodeEntry | undefined): { trace: Trace; harms: Harm[] }[] {
    return this.episode(entry).flatMap(({ attempts, finding: { harms = [] } }) =>
      attempts.map((trace, index) => ({ trace, harms: harms.filter(({ attempt }) => attempt === index) })),
    );
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

/** Lends a reader of the run's log, and closes it. */
export function reading<T>(run: Run, read: (reader: TraceReader) => T): T {
  const reader = new TraceReader(run);
  try {
    return read(reader);
  } finally {
    reader.close();
  }
}
