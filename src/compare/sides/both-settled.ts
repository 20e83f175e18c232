import type { Both, SideName } from "../side.js";

/** Does a job for both sides at once. It fails only when both have ended, so nothing writes in a side that is given up. */
export async function bothSettled<Result>(job: (side: SideName) => Promise<Result>): Promise<Both<Result>> {
  const [old, now] = [job("old"), job("new")];
  await Promise.allSettled([old, now]);
  return { old: await old, new: await now };
}
