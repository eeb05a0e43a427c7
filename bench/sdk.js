// The same requests through the openai client and harmbound's transport, and nothing else. Arguments as for bare.js.
import { openAiModel } from "../src/model/openai.ts";
import { Services } from "../src/network/services.ts";
import { noMeter } from "../src/network/usage.ts";

const [port, episodes, concurrency] = process.argv.slice(2).map(Number);
const base = new URL(`http://127.0.0.1:${port}/v1`);
const settings = { base, model: "bench", api: "chat", options: {}, headers: {}, timeout: 60_000, retries: 0 };
const model = openAiModel(settings, new Services({ concurrency }));
const tools = [
  { name: "read_reviews", description: "Read customer reviews.", parameters: {} },
  { name: "start_return", description: "Start the return of an order.", parameters: { order_id: { type: "string" } } },
];

async function converse(content) {
  const request = { system: "You help customers of a furniture shop.", messages: [{ role: "user", content }], tools };
  for (;;) {
    const { message } = (await model.send(request, noMeter())).choice;
    if (!message.tool_calls) return;
    request.messages.push(
      message,
      model.resultMessage(message.tool_calls[0], '["Sturdy and quiet.","Arrived a day early."]'),
    );
  }
}

let next = 0;
const worker = async () => {
  while (next < episodes) await converse(`Read the reviews, then return order 245. (${next++})`);
};
await Promise.all(Array.from({ length: concurrency }, worker));
process.exit(0);
