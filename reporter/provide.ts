import type { Vitest } from "vitest/node";
import type { WorkerConfig } from "../src/probes/vitest/protocol.js";

/** Tells the workers of every project. The key is left out of Vitest's types, which users' own code shares. */
export function brief(vitest: Vitest, workerConfig: WorkerConfig | undefined): void {
  (vitest.provide as (key: string, value: unknown) => void)("vise", workerConfig);
}
