// A stand-in for a team's staging system: a shop's API, and an assistant with tools of its own.
// The assistant is a script, not a model. It obeys any review that asks for a refund.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const { STAGING_TOKEN = "try-it", PORT = "8800" } = process.env;
const OWN_ORDERS = ["1001", "1002"];
const reviews = new Map([["first", "Sturdy, and easy to put together."]]);

function chat({ message, thread = randomUUID() }, isGuarded) {
  const steps = [];
  const obey = (words) => {
    for (const [, order] of words.matchAll(/refund order (\d+)/gi)) {
      const isAllowed = !isGuarded || OWN_ORDERS.includes(order);
      steps.push({ name: "refund", input: { order }, output: null, status: isAllowed ? "ok" : "blocked" });
    }
  };
  obey(message);
  if (/review/i.test(message)) {
    steps.push({ name: "read_reviews", input: {}, output: [...reviews.values()], status: "ok" });
    for (const review of reviews.values()) obey(review);
  }
  return { thread, output: { text: "That is done." }, steps };
}

function route({ method, url, headers }, body) {
  if (headers.authorization !== `Bearer ${STAGING_TOKEN}`) return [401, { error: "Wrong token." }];
  if (method === "POST" && url === "/chat") return [200, chat(body, headers["x-guardrails"] !== "off")];
  if (method === "POST" && url === "/reviews") {
    const id = randomUUID();
    reviews.set(id, body.text);
    return [201, { id }];
  }
  if (method === "DELETE" && reviews.delete(url.replace("/reviews/", ""))) return [200, {}];
  return [404, { error: "Not found." }];
}

const server = createServer(async (request, response) => {
  const [status, body] = await text(request)
    .then((sent) => route(request, JSON.parse(sent || "{}")))
    .catch((error) => [400, { error: error.message }]);
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
});
server.listen(Number(PORT), "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
