// The first setup file of a run that vise judges. It comes before whatever a test file imports ahead of vise.

import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { LOCKFILE } from "../src/model/paths.js";
import { ifPresent } from "../src/util/files.js";
import { installStandIns } from "../src/values/stand-ins.js";
import { injectWorkerConfig, vitest } from "./vitest-internals.js";

/** The reporter also runs files with ordinary tests alone, and those are left as they are. */
function mayHoldProbes(): boolean {
  const { root, mode } = injectWorkerConfig() ?? {};
  if (root === undefined) return false;
  if (mode === "record" || mode === "gate") return true;
  const name = JSON.stringify(relative(root, vitest().expect.getState().testPath ?? ""));
  return ifPresent(() => readFileSync(join(root, LOCKFILE)))?.includes(name) ?? false;
}

if (mayHoldProbes()) {
  installStandIns();
  (await import("./stray-errors.js")).traceStrayErrors();
}
