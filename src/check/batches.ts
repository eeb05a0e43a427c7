/** More gain no speed, and take more memory. */
const LARGEST = 8;

/**
 * The items, as many at a time as `concurrency` allows. Scripts that are played together go step by step through the
 * same code, which the processor then has cached.
 */
export function* batchesOf<T>(items: readonly T[], concurrency = 1): Generator<readonly T[]> {
  const size = Math.min(concurrency, LARGEST);
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
