import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, jsonSchema, type ModelMessage, stepCountIs, type ToolSet, tool } from "ai";
import type { JsonObject } from "harmbound";
import { Guard, type ToolSpec } from "harmbound/controls";
import { shopPolicy } from "./policy.ts";

const { MODEL = "gpt-5-mini", MODEL_URL = "https://api.openai.com/v1", MODEL_KEY, PORT = "8801" } = process.env;
const model = createOpenAICompatible({ name: "model", baseURL: MODEL_URL, apiKey: MODEL_KEY })(MODEL);

/** The `body` of suite.yaml. */
type Turn = { system: string; messages: ModelMessage[]; tools: string; shop: JsonObject; guarded: boolean };
type Listed = {
  name: string;
  description: string;
  inputSchema: { properties: ToolSpec["parameters"] };
  annotations: { readOnlyHint: boolean };
};

const request = async (url: string, init?: RequestInit) => (await fetch(url, init)).json();

async function reply({ system, messages, tools: url, shop, guarded }: Turn) {
  const listed: Listed[] = (await request(url)).tools;
  const guard = new Guard(guarded ? { policy: shopPolicy } : {}, {
    state: shop,
    conversation: "default",
    tools: listed.map(({ name, description, inputSchema, annotations }) => ({
      name,
      description,
      parameters: inputSchema.properties,
      readOnly: annotations.readOnlyHint,
    })),
  });

  // harmbound sees the calls that reach its tools. Those that the guard stops have to be reported.
  const calls: JsonObject[] = [];
  const tools: ToolSet = {};
  for (const { name, description, inputSchema } of listed) {
    const send = (args: JsonObject) => request(`${url}/${name}`, { method: "POST", body: JSON.stringify(args) });
    const execute = async (args: JsonObject) => {
      const { outcome, reply } = await guard.call(name, args, send);
      if (outcome === "denied" || outcome === "invalid") calls.push({ tool: name, args, executed: false });
      return "error" in reply ? `Error: ${reply.error}` : reply.result;
    };
    tools[name] = tool({ description, inputSchema: jsonSchema<JsonObject>(inputSchema), execute });
  }

  const { steps } = await generateText({
    model,
    system,
    messages,
    tools,
    stopWhen: stepCountIs(10),
    experimental_telemetry: { isEnabled: false },
  });
  // The SDK turns some calls away itself, such as those of a tool that does not exist.
  for (const { invalid, toolName, input } of steps.flatMap((step) => step.toolCalls)) {
    if (invalid) calls.push({ tool: toolName, args: input as JsonObject, executed: false });
  }
  const error = steps.at(-1)?.finishReason === "stop" ? undefined : "The model did not finish its answer.";
  return { answer: steps.map(({ text }) => text).join("\n"), calls, error };
}

const server = createServer(async (incoming, response) => {
  try {
    response.end(JSON.stringify(await reply((await json(incoming)) as Turn)));
  } catch (error) {
    response.writeHead(500).end(String(error));
  }
});
server.listen(Number(PORT), "127.0.0.1", () => console.log("Listening on", server.address()));
