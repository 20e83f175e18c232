import { createHash } from "node:crypto";

/** Marsaglia's xorshift128, started from the seed's hash. Baselines depend on it: it may never change. */
export function seeded(seed: string): () => number {
  let state: [number, number, number, number] | undefined;
  return () => {
    if (!state) {
      const digest = createHash("sha256").update(seed).digest();
      state = [digest.readInt32BE(0), digest.readInt32BE(4), digest.readInt32BE(8), digest.readInt32BE(12)];
    }
    const [x, y, z, w] = state;
    const t = x ^ (x << 11);
    state = [y, z, w, w ^ (w >>> 19) ^ t ^ (t >>> 8)];
    return (state[3] >>> 0) / 2 ** 32;
  };
}
