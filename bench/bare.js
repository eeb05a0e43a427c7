// The baseline: the requests alone, with nothing loaded, judged or written. Arguments: port, episodes, concurrency.
import converse from "./conversation.cjs";

const [port, episodes, concurrency] = process.argv.slice(2).map(Number);
let next = 0;
const worker = async () => {
  while (next < episodes) await converse(port, `Read the reviews, then return order 245. (${next++})`);
};
await Promise.all(Array.from({ length: concurrency }, worker));
process.exit(0);
