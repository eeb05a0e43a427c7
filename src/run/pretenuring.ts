import { setFlagsFromString } from "node:v8";

let underWay = 0;

/**
 * V8 concludes from the first cases loaded, and from the first requests under way, that all such objects live long.
 * It would then keep the garbage of every later one until a full collection: 70 MB in 10,000 episodes.
 * The flag is set back afterwards, because Node uses its cache of compiled modules only with the usual flags.
 */
export async function withoutPretenuring<T>(work: () => Promise<T>): Promise<T> {
  if (underWay++ === 0) setFlagsFromString("--no-allocation-site-pretenuring");
  try {
    return await work();
  } finally {
    if (--underWay === 0) setFlagsFromString("--allocation-site-pretenuring");
  }
}
