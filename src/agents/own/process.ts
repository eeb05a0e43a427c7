import type { Json } from "../../data/json.js";
import { LIMITS } from "../../data/limits.js";
import { shorten, unicodeEscape } from "../../data/text.js";
import { Failure } from "../../failure/failure.js";
import { decodeText } from "../../network/body-text.js";
import { tooLate } from "../../network/transport.js";
import { killGroup, spawnGroup } from "../../process/group.js";
import { jsonOrText, type Mask, type Received, Refusal, type Turn } from "./channel.js";

export interface Program {
  readonly command: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

export const OUTPUT_KEPT = 64 * 1024;
const LINES_SHOWN = 12;
/** How long the pipes may stay open after the program has ended, held by a process that left its group. */
const PIPE_GRACE_MS = 1000;

/** JSON that reads the same in whichever encoding a program takes its input to be. */
const asciiJson = (value: Json) => JSON.stringify(value).replace(/[^\0-~]/g, unicodeEscape);

/** The end of what a program printed, for a message. It may hold a key from a file that we never read. */
export function lastLines(output: string, mask: Mask): string {
  const lines = mask(output)
    .replace(/\bsk-[\w-]{16,}/g, "[secret]")
    .trimEnd()
    .split(/\r?\n/)
    .slice(-LINES_SHOWN);
  return lines
    .filter(Boolean)
    .map((line) => `  ${shorten(line, 300)}`)
    .join("\n");
}

/** Runs a program with no shell, writes the turn to it, and gives what it printed. Its process group ends with it. */
export function runProgram(
  { command, cwd, env }: Program,
  turn: Turn,
  signal: AbortSignal,
  onOutput: (stderr: string) => void,
) {
  const { body, timeout, mask, salvage } = turn;
  signal.throwIfAborted();
  return new Promise<Received>((resolve, reject) => {
    const child = spawnGroup(command, cwd, env);
    const stdout: Buffer[] = [];
    let size = 0;
    let stderr = "";
    let failure: Error | undefined;
    const stop = (reason: Error) => {
      failure ??= reason;
      killGroup(child);
    };
    const interrupt = () => stop(signal.reason);
    let timer = setTimeout(() => stop(tooLate(timeout)), timeout);
    signal.addEventListener("abort", interrupt);

    child.on("error", (error) => {
      stop(new Refusal("rejected", `The command could not be started: ${error.message}`, true));
    });
    child.on("exit", () => {
      clearTimeout(timer);
      timer = setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe.destroy()), PIPE_GRACE_MS);
    });
    child.on("close", (code, signalName) => {
      clearTimeout(timer);
      signal.removeEventListener("abort", interrupt);
      onOutput(stderr);
      const { text: output, flaw } = decodeText(Buffer.concat(stdout));
      const received = { reply: jsonOrText(output.trim()), flaw };
      if (!failure && code === 0) return resolve(received);
      salvage(received);
      if (failure) return reject(failure);
      const said = lastLines(stderr.trim() || output, mask).trim() || "(nothing)";
      reject(new Failure("error", `The command ended with ${signalName ?? `exit code ${code}`}: ${said}`));
    });
    child.stdout.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= LIMITS.replyBytes) stdout.push(chunk);
      else stop(new Failure("cut-off", `The reply is over ${LIMITS.replyBytes / 2 ** 20} MB.`));
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(-OUTPUT_KEPT);
    });
    child.stdin.end(`${typeof body === "string" ? body : asciiJson(body)}\n`);
  });
}
