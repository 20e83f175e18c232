type Vitest = typeof import("vitest");

// The package's main entry is also the reporter. In Vitest's main process this import would only cost time.
const loaded = "__vitest_worker__" in globalThis ? await import("vitest") : undefined;

export const inWorker = loaded !== undefined;

/** The running Vitest. Any other copy of its runner would have a state of its own, and an empty one. */
export function vitest(): Vitest {
  if (!loaded) throw new Error("vise: probe() and the matchers work only in a test file that Vitest runs");
  return loaded;
}
