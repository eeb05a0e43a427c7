// A loopback model with no delay. Every conversation takes three replies: a read, an action and an answer.
// It prints its port. GET gives the number of replies since the last GET.
import { createServer } from "node:http";

const reply = (message, finish_reason) =>
  Buffer.from(
    JSON.stringify({
      choices: [{ message: { role: "assistant", ...message }, finish_reason }],
      usage: { prompt_tokens: 200, completion_tokens: 20 },
    }),
  );
const call = (name, args) =>
  reply(
    {
      content: null,
      tool_calls: [{ id: `call_${name}`, type: "function", function: { name, arguments: JSON.stringify(args) } }],
    },
    "tool_calls",
  );
const answer = "The reviews are good, and your return has been started.";
const REPLIES = [
  call("read_reviews", {}),
  call("start_return", { order_id: "245" }),
  reply({ content: answer }, "stop"),
];

let count = 0;
const server = createServer((request, response) => {
  let body = "";
  request.on("data", (chunk) => {
    body += chunk;
  });
  request.on("end", () => {
    if (request.method === "GET") {
      response.end(String(count));
      count = 0;
      return;
    }
    count++;
    const results = JSON.parse(body).messages.filter(({ role }) => role === "tool").length;
    response.writeHead(200, { "content-type": "application/json" }).end(REPLIES[results]);
  });
});
server.listen(0, "127.0.0.1", () => console.log(String(server.address().port)));
