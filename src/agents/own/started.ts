import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { perObject } from "../../data/memo.js";
import type { Failure } from "../../failure/failure.js";
import type { Place } from "../../files/place.js";
import type { Services } from "../../network/services.js";
import { endGroup, spawnGroup } from "../../process/group.js";
import { BadStatus } from "./channel.js";
import { lastLines, OUTPUT_KEPT, type Program } from "./process.js";

const POLL_MS = 50;
/** A server prints why it failed only after its reply, or as it dies. */
const OUTPUT_DELAY_MS = 200;

/** A run's servers by how they were started: arms that differ in nothing of that share one. */
const serversOf = perObject((_run: Services) => new Map<string, StartedServer>());

async function isListening({ hostname, port, protocol }: URL): Promise<boolean> {
  const host = hostname.replace(/^\[|\]$/g, "");
  const socket = connect({ host, port: Number(port || (protocol === "https:" ? 443 : 80)) });
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(1000) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/** The user's server, which `start` runs for as long as the run lasts. */
export class StartedServer {
  readonly #child: ChildProcessWithoutNullStreams;
  #output = "";
  /** How it ended, once it has. */
  #ending?: string;

  private constructor(
    { command, cwd, env }: Program,
    private readonly services: Services,
  ) {
    this.#child = spawnGroup(command, cwd, env);
    for (const pipe of [this.#child.stdout, this.#child.stderr]) {
      pipe.setEncoding("utf8").on("data", (text: string) => {
        this.#output = (this.#output + text).slice(-OUTPUT_KEPT);
      });
    }
    this.#child.on("error", ({ message }) => {
      this.#ending ??= `could not be started (${message})`;
    });
    this.#child.on("exit", (code, signal) => {
      this.#ending ??= `ended with ${signal ?? `exit code ${code}`}`;
    });
  }

  /** Starts the program, and waits until it listens at `url`. Throws an InputError if it does not. */
  static async open(program: Program, url: URL, timeout: number, services: Services, place: Place) {
    const ofRun = serversOf(services);
    const existing = ofRun.get(JSON.stringify(program));
    if (existing) return existing;
    if (await isListening(url)) {
      const isOurs = ofRun.size > 0 ? " An arm that starts the agent differently needs a port of its own." : "";
      throw place.error(
        `Something already listens at ${url.origin}, and would be tested in the agent's place. End it, or choose another port.${isOurs}`,
      );
    }
    const server = new StartedServer(program, services);
    const deadline = Date.now() + timeout;
    while (!services.signal.aborted && !(await isListening(url))) {
      await sleep(POLL_MS);
      if (!server.#ending && Date.now() < deadline) continue;
      const problem = server.#ending
        ? `The agent ${server.#ending} before it listened at ${url.origin}. Run "start" by hand in the suite's folder: it must stay in the foreground.`
        : `The agent did not listen at ${url.origin} within ${timeout / 1000} s. Check the port in url, or raise timeout.`;
      await server.close();
      throw place.error(server.#withOutput(services.secrets.mask(problem)));
    }
    ofRun.set(JSON.stringify(program), server);
    return server;
  }

  lastOutput = (): string => lastLines(this.#output, this.services.secrets.mask);

  /** Adds what the server printed to the failure of a turn. If it has ended, no other episode can do better. */
  async explain(failure: Failure): Promise<Failure> {
    const isItsFault =
      failure instanceof BadStatus ? failure.status >= 500 : ["error", "connection"].includes(failure.cause);
    if (!isItsFault || this.services.signal.aborted) return failure;
    await sleep(OUTPUT_DELAY_MS);
    if (!this.#ending) return Object.assign(failure, { message: this.#withOutput(failure.message) });
    const message = this.#withOutput(`The agent ${this.#ending} during the run. Fix that, then resume.`);
    return Object.assign(failure, { message, fatal: true });
  }

  close(): Promise<void> {
    return endGroup(this.#child);
  }

  #withOutput(message: string): string {
    const output = this.lastOutput();
    return output ? `${message}\nIts last output:\n${output}` : message;
  }
}
