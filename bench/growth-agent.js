// An agent for growth.js, with tools of its own. It keeps each conversation by its session.
import { readFileSync } from "node:fs";

const world = JSON.parse(readFileSync(process.env.BENCH_WORLD, "utf8"));
const tools = Object.entries(world.tools).map(([name, { description, parameters = {} }]) => ({
  type: "function",
  function: { name, description, parameters: { type: "object", properties: parameters } },
}));
const conversations = new Map();

export default async function answer({ session, messages: said }) {
  const messages = [...(conversations.get(session) ?? []), said.at(-1)];
  conversations.set(session, messages);
  for (;;) {
    const body = JSON.stringify({ model: "bench", messages, tools });
    const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, { method: "POST", body });
    const { message } = (await response.json()).choices[0];
    messages.push(message);
    if (!message.tool_calls) return { answer: message.content };
    for (const { id } of message.tool_calls)
      messages.push({ role: "tool", tool_call_id: id, content: world.state.text });
  }
}
