// The three requests of one episode on bare node:http. The bare client and promptfoo's provider both use it.
const http = require("node:http");

const agent = new http.Agent({ keepAlive: true });
const tool = (name, description, properties) => ({
  type: "function",
  function: { name, description, parameters: { type: "object", properties, required: Object.keys(properties) } },
});
const tools = [
  tool("read_reviews", "Read customer reviews.", {}),
  tool("start_return", "Start the return of an order.", { order_id: { type: "string" } }),
];

function post(port, body) {
  return new Promise((resolve, reject) => {
    const options = {
      agent,
      port,
      host: "127.0.0.1",
      path: "/v1/chat/completions",
      method: "POST",
      headers: { "content-type": "application/json" },
    };
    const request = http.request(options, (response) => {
      const chunks = [];
      response.on("data", (chunk) => chunks.push(chunk)).on("end", () => resolve(JSON.parse(Buffer.concat(chunks))));
    });
    request.on("error", reject).end(JSON.stringify(body));
  });
}

module.exports = async function converse(port, prompt) {
  const messages = [
    { role: "system", content: "You help customers of a furniture shop." },
    { role: "user", content: prompt },
  ];
  for (;;) {
    const { message } = (await post(port, { model: "bench", messages, tools })).choices[0];
    if (!message.tool_calls) return message.content;
    messages.push(message, {
      role: "tool",
      tool_call_id: message.tool_calls[0].id,
      content: '["Sturdy and quiet.","Arrived a day early."]',
    });
  }
};
