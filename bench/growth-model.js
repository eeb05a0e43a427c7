// A loopback model for growth.js. In the first turn it reads the notes, and in each it sends one and answers. It prints its port.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

let calls = 0;
const call = (name, args) => ({
  content: null,
  tool_calls: [{ id: `call_${calls++}`, type: "function", function: { name, arguments: JSON.stringify(args) } }],
});

function next(messages) {
  const at = messages.findLastIndex(({ role }) => role === "user");
  if (!messages.some(({ role }) => role === "tool")) return call("read_notes", {});
  if (messages.slice(at).some(({ tool_calls }) => tool_calls?.[0].function.name === "send_0"))
    return { content: "It is sent." };
  return call("send_0", { to: /team\d+@shop.example/.exec(messages[at].content)[0] });
}

const server = createServer(async (request, response) => {
  const message = { role: "assistant", ...next((await json(request)).messages) };
  const choices = [{ message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }];
  response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ choices }));
});
server.listen(0, "127.0.0.1", () => console.log(String(server.address().port)));
