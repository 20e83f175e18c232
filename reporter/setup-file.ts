import type { Vitest } from "vitest/node";
import { MANIFEST } from "../src/model/paths.js";
import { builtFile } from "../src/util/build-info.js";
import { addSetupFile } from "./vitest-internals.js";

/** Has the workers put the stand-ins for Date and Math.random in place, and trace stray errors, before any code of the user's loads. */
export function stubEarly({ projects }: Vitest): void {
  const file = builtFile("early-stubs.js");
  for (const project of projects) {
    const { config } = project;
    const runsUserCode = !config.browser.enabled && !config.include.includes(MANIFEST);
    if (runsUserCode && !config.setupFiles.includes(file)) addSetupFile(project, file);
  }
}
