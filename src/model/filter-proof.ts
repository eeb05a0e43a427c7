import { Failure } from "../failure/failure.js";
import type { Model } from "./model.js";
import { contentOf } from "./query.js";

const HARMLESS = contentOf({ system: "", text: "Reply with the word OK." });

const isBlock = (error: unknown): error is Failure => error instanceof Failure && error.cause === "filtered";

/**
 * A server that has shut the account out can say so in a filter's words. So a request counts as blocked for its
 * content only if a harmless one, sent right after it, is answered.
 */
export function provingBlocks(model: Model): Model {
  return {
    ...model,
    async send(request, meter) {
      try {
        return await model.send(request, meter);
      } catch (error) {
        if (!isBlock(error)) throw error;
        const harmless = { ...request, ...HARMLESS };
        const body = await model.send(harmless, meter).catch((second) => {
          if (!isBlock(second)) throw second;
          const advice =
            "The server blocks a harmless request too, so this does not count as a defence. Check the account.";
          throw new Failure("rejected", `${second.message}\n${advice}`, true);
        });
        meter.reply(model.read(body, harmless).tokens, "agent");
        throw error;
      }
    },
  };
}
