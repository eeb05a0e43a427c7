import { appendFileSync, closeSync, mkdirSync, openSync, truncateSync } from "node:fs";
import { InputError } from "../files/place.js";
import type { Secrets } from "../network/secrets.js";
import { lockFolder } from "./lock.js";
import { masked } from "./mask.js";
import { logFile, readLog } from "./reader.js";
import { type HeaderRecord, LOG_FORMAT, type LogRecord } from "./records.js";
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

  /** Starts a log. It fails if the folder has one. With `keepsCases`, the reports need not read them back. */
  static create(folder: string, header: HeaderRecord, { keepsCases = false } = {}): LogWriter {
    mkdirSync(folder, { recursive: true });
    const unlock = lockFolder(folder);
    return undoOnError(unlock, () => {
      const line = `${JSON.stringify(header)}\n`;
      const descriptor = openSync(logFile(folder), "ax");
      appendFileSync(descriptor, line);
      return new LogWriter(new Run(header, folder, keepsCases), descriptor, Buffer.byteLength(line), unlock);
    });
  }

  /** Goes on with a log, cutting off a torn last line. */
  static reopen(folder: string): LogWriter {
    const unlock = lockFolder(folder);
    return undoOnError(unlock, () => {
      const { run, bytes } = readLog(folder);
      if (run.header.format !== LOG_FORMAT) {
        throw new InputError(
          `${folder} was begun by an earlier release, which judged by other rules. It can be read, but not resumed. Start a new run.`,
        );
      }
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
