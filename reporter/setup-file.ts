import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Vitest } from "vitest/node";
import { MANIFEST } from "../src/model/paths.js";
import { resolveFrom } from "../src/probes/vitest/installation.js";
import { builtFile } from "../src/util/build-info.js";
import { addSetupFile } from "./vitest-internals.js";

const SETUP_FILE = "early-stubs.js";

/** Has the workers put the stand-ins for Date and Math.random in place, and trace stray errors, before any code of the user's loads. */
export function stubEarly({ projects }: Vitest): void {
  for (const project of projects) {
    const { config } = project;
    const runsUserCode = !config.browser.enabled && !config.include.includes(MANIFEST);
    const file = setupFileFor(config.root);
    if (runsUserCode && existsSync(file) && !config.setupFiles.includes(file)) addSetupFile(project, file);
  }
}

/** It shares state with `probe()`, so it comes from the vise that the tests import, which a global CLI is not. */
function setupFileFor(root: string): string {
  const imported = resolveFrom(root, "vise");
  return imported ? join(dirname(imported), SETUP_FILE) : builtFile(SETUP_FILE);
}
