import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isAgent } from "std-env";
import type { Reporter, Vitest } from "vitest/node";

const TERMINAL_REPORTERS = ["default", "verbose", "dot", "tree", "agent", "minimal", "tap", "tap-flat"];

/** Naming any reporter turns off Vitest's default one. This stands in for it, unless another prints the results. */
export async function defaultDisplay(vitest: Vitest): Promise<Reporter | undefined> {
  const printsResults = (reporter: unknown): boolean =>
    Array.isArray(reporter) ? TERMINAL_REPORTERS.includes(reporter[0]) : "printTestModule" in Object(reporter);
  if (vitest.config.reporters.some(printsResults)) return undefined;
  // By its path, so that it is the very copy of Vitest that is running.
  const node: typeof import("vitest/node") = await import(pathToFileURL(join(vitest.distPath, "node.js")).href);
  return new ((isAgent && node.MinimalReporter) || node.DefaultReporter)();
}
