import { appendFileSync, closeSync, existsSync, mkdirSync, openSync, readdirSync, truncateSync } from "node:fs";
import { type Json, toJson } from "../data/json.js";
import { InputError } from "../files/place.js";
import type { Secrets } from "../network/secrets.js";
import { REPORTS } from "../reports/write.js";
import { lockFolder } from "./lock.js";
import { logFile, readLog } from "./log-reader.js";
import type { HeaderRecord, LogRecord } from "./records.js";
import { Run } from "./run.js";

const BATCH_BYTES = 1 << 20;

/** The only writer of a run folder. Each line is with the system before `append` returns, so a kill loses none. */
export class LogWriter {
  #broken?: unknown;

  private constructor(
    readonly run: Run,
    private readonly descriptor: number,
    private bytes: number,
    private readonly unlock: () => void,
  ) {}

  /** Starts a log in a folder that holds no run. */
  static create(folder: string, header: HeaderRecord): LogWriter {
    mkdirSync(folder, { recursive: true });
    const taken = readdirSync(folder).find((name) => name === "run.jsonl" || Object.hasOwn(REPORTS, name));
    if (taken) {
      const hint = existsSync(logFile(folder)) ? `, or go on with --resume ${folder}` : "";
      throw new InputError(`${folder} already holds ${taken}. Choose another --out${hint}.`);
    }
    const unlock = lockFolder(folder);
    return undoOnError(unlock, () => {
      const line = `${JSON.stringify(header)}\n`;
      const descriptor = openSync(logFile(folder), "ax");
      appendFileSync(descriptor, line);
      return new LogWriter(new Run(header, folder), descriptor, Buffer.byteLength(line), unlock);
    });
  }

  /** Goes on with a log, cutting off a torn last line. */
  static reopen(folder: string): LogWriter {
    const unlock = lockFolder(folder);
    return undoOnError(unlock, () => {
      const { run, bytes } = readLog(folder);
      truncateSync(logFile(folder), bytes);
      return new LogWriter(run, openSync(logFile(folder), "a"), bytes, unlock);
    });
  }

  append(record: LogRecord, secrets?: Secrets): void {
    this.appendAll([record], secrets);
  }

  appendAll(records: Iterable<LogRecord>, secrets?: Secrets): void {
    // A line after a half-written one would damage the middle of the log.
    if (this.#broken) throw this.#broken;
    let batch = "";
    const flush = () => {
      try {
        appendFileSync(this.descriptor, batch);
        batch = "";
      } catch (error) {
        this.#broken = error;
        throw error;
      }
    };
    for (let record of records) {
      let line = JSON.stringify(record);
      if (secrets?.appearIn(line)) {
        record = masked(record, secrets);
        line = JSON.stringify(record);
      }
      const length = Buffer.byteLength(line) + 1;
      this.run.apply(record, { offset: this.bytes, length });
      this.bytes += length;
      batch += `${line}\n`;
      if (batch.length > BATCH_BYTES) flush();
    }
    flush();
  }

  close(): void {
    closeSync(this.descriptor);
    this.unlock();
  }
}

function undoOnError<T>(undo: () => void, work: () => T): T {
  try {
    return work();
  } catch (error) {
    undo();
    throw error;
  }
}

/** Fields that hold text from outside. The rest is ours, and a key that happens to be "call" must not break it. */
const OUTSIDE = new Set([
  "text",
  "seen",
  "shown",
  "denied",
  "detail",
  "reason",
  "raw",
  "tool",
  "args",
  "sent",
  "result",
  "error",
]);

function masked(record: LogRecord, secrets: Secrets): LogRecord {
  if (record.type !== "episode" && record.type !== "end") return record;
  const mask = (key: string, value: Json) => (OUTSIDE.has(key) ? secrets.maskDeep(toJson(value)) : value);
  return JSON.parse(JSON.stringify(record), mask);
}
