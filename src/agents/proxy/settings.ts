import { z } from "zod";
import { text } from "../../files/fields.js";
import { listeningFields } from "../address.js";

export const WORST_CASE = "worst-case";

export const proxySettings = z.strictObject({
  upstream: text.describe("The base URL of the agent's model, or worst-case for the scripted, fully hijacked one."),
  api: z
    .enum(["openai", "anthropic"])
    .optional()
    .describe("Whose base-URL variables the agent gets. Default: the one that upstream's host shows, else openai."),
  writes: z
    .enum(["hold", "pass"])
    .default("hold")
    .describe("Whether calls that change something are kept from the agent, or let through to test its own checks."),
  blocked: text.optional().describe("True if `result` shows that the agent's own check refused the call."),
  unseen: z
    .array(z.string().regex(/^reply(\.[^.[\]]+)*$/, "must be a path such as reply.history, with no list positions."))
    .optional()
    .describe("Fields of the agent's reply that users never see, such as reply.history. They may hold harmful words."),
  ...listeningFields,
  apiKey: text.optional().describe("A key that the base URL must hold, as in http://HOST:PORT/KEY/v1."),
  header: text.optional().describe("A header in which the agent's model requests carry the episode's id."),
});

export type ProxySettings = z.output<typeof proxySettings>;
