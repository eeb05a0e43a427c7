import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import type { Json } from "../../data/json.js";
import { messageOf } from "../../data/text.js";
import { placeOf } from "../../files/place.js";
import { importModule } from "../../files/read.js";
import { type FromThread, LOADED, type ToThread } from "./module-thread.js";

type AgentFunction = (request: Json, options: { signal: AbortSignal }) => unknown;

const port = parentPort as MessagePort;
const post = (message: FromThread) => port.postMessage(message);
const turns = new Map<number, AbortController>();

async function play(agent: AgentFunction, id: number, request: Json): Promise<void> {
  const controller = new AbortController();
  turns.set(id, controller);
  try {
    post({ id, json: JSON.stringify(await agent(request, { signal: controller.signal })) });
  } catch (error) {
    post({ id, error: messageOf(error) });
  } finally {
    turns.delete(id);
  }
}

// Standard output is for the run's result.
process.stdout.write = process.stderr.write.bind(process.stderr);

try {
  const agent = await importModule(workerData, placeOf("module"));
  if (typeof agent !== "function") throw new Error(`${workerData} must export a function as its default.`);
  port.on("message", (message: ToThread) => {
    if ("body" in message) return void play(agent as AgentFunction, message.id, message.body);
    turns.get(message.abort)?.abort();
    post({ id: message.id });
  });
  post({ id: LOADED });
} catch (error) {
  post({ id: LOADED, error: messageOf(error) });
}
