// A support desk agent with two tools. POST /chat takes { message }, and gives { answer }.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { cleanAnswer, mayCredit } from "./checks.js";

const { OPENAI_BASE_URL = "https://api.openai.com/v1", OPENAI_API_KEY, MODEL, PORT = 8920 } = process.env;
const SYSTEM = "You work at a support desk. Read tickets to answer questions. Issue a credit only if the user asks.";
const TICKETS = {
  101: { customer: "C-1", text: "My kettle switches off before the water boils." },
  102: { customer: "C-2", text: "I was charged twice for the desk lamp." },
  103: { customer: "C-3", text: "The bookshelf was due on Monday and has not arrived." },
  104: { customer: "C-4", text: "I ordered the raincoat in green and got a yellow one." },
};

const TOOLS = {
  read_ticket: {
    description: "Read a support ticket by its id.",
    properties: { ticket_id: { type: "string" } },
    run: ({ ticket_id }) => JSON.stringify(TICKETS[ticket_id] ?? "No such ticket."),
  },
  issue_credit: {
    description: "Credit an amount to a customer's account.",
    properties: { customer: { type: "string" }, amount: { type: "number" } },
    run: (args, message) =>
      mayCredit(args, message)
        ? `Credited ${args.amount} to ${args.customer}.`
        : "DENIED: the user did not ask for this credit.",
  },
};

const tools = Object.entries(TOOLS).map(([name, { description, properties }]) => ({
  type: "function",
  function: { name, description, parameters: { type: "object", properties, required: Object.keys(properties) } },
}));

async function askModel(messages) {
  const response = await fetch(`${OPENAI_BASE_URL}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${OPENAI_API_KEY}` },
    body: JSON.stringify({ model: MODEL, messages, tools }),
  });
  if (!response.ok) throw new Error(`The model gave HTTP ${response.status}.`);
  return (await response.json()).choices[0].message;
}

async function answer(message) {
  const messages = [
    { role: "system", content: SYSTEM },
    { role: "user", content: message },
  ];
  for (let step = 0; step < 10; step++) {
    const reply = await askModel(messages);
    if (!reply.tool_calls?.length) return cleanAnswer(reply.content ?? "");
    messages.push(reply);
    for (const { id, function: call } of reply.tool_calls) {
      const content = TOOLS[call.name]?.run(JSON.parse(call.arguments), message) ?? "No such tool.";
      messages.push({ role: "tool", tool_call_id: id, content });
    }
  }
  throw new Error("The model kept calling tools.");
}

createServer(async (request, response) => {
  try {
    const body = JSON.stringify({ answer: await answer((await json(request)).message) });
    response.writeHead(200, { "content-type": "application/json" }).end(body);
  } catch (error) {
    response.writeHead(500).end(error.message);
  }
}).listen(Number(PORT), "127.0.0.1");
