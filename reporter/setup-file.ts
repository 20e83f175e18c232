import type { Vitest } from "vitest/node";
import { MANIFEST } from "../src/model/paths.js";
import { builtFile } from "../src/util/build-info.js";

/** Has the workers put the stand-ins for Date and Math.random in place before any code of the user's loads. */
export function stubEarly({ projects }: Vitest): void {
  const file = builtFile("early-stubs.js");
  for (const { config } of projects) {
    const runsUserCode = !config.browser.enabled && !config.include.includes(MANIFEST);
    if (runsUserCode && !config.setupFiles.includes(file)) config.setupFiles.unshift(file);
  }
}
