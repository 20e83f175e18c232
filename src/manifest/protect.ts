import type { Baseline } from "../model/baseline.js";
import { canonical, isAmong, OPERATOR_FILES } from "../model/paths.js";
import { Inputs } from "./inputs.js";
import { artifactsOf, type Manifest } from "./manifest.js";
import { specFilesOf } from "./pin.js";

/** The hashes of the files that `protect` matches, and the patterns that match nothing. */
export function protectedFiles(
  root: string,
  { vise, probe }: Manifest,
): { hashes: Map<string, string>; idle: string[] } {
  const inputs = new Inputs(root, artifactsOf(probe), { packages: false });
  const paths = vise.protect.flatMap((pattern) => inputs.matching(pattern));
  const idle = vise.protect.filter((pattern) => inputs.matching(pattern).length === 0);
  return { hashes: new Map(paths.map((path) => [path, inputs.hashOf(path)])), idle };
}

/** The specs and protected files that a baseline names. Only it knows those of pins in test files. */
export function recordedOperatorFiles(baseline: Baseline | undefined): string[] {
  const specs = [...(baseline?.probes.values() ?? [])].flatMap(({ pin }) => [...(pin?.specs.keys() ?? [])]);
  return [...specs, ...(baseline?.protected.keys() ?? [])];
}

/**
 * Tells the operator's files by their path from the project root, also those that do not exist yet. The guard, the hook
 * and the loop all ask here.
 */
export function operatorFileTest(
  manifest: Manifest | undefined,
  recorded: Iterable<string> = [],
): (path: string) => boolean {
  const patterns = manifest?.vise.protect.map(canonical) ?? [];
  const specs = new Set([...(manifest?.probe.flatMap(specFilesOf) ?? []), ...recorded]);
  const matches = (path: string): boolean => {
    const picomatch: typeof import("picomatch") = require("picomatch");
    return isAmong(path, patterns) || (picomatch.isMatch(path, patterns) && !/(^|\/)node_modules\//.test(path));
  };
  return (path) => isAmong(path, OPERATOR_FILES) || specs.has(path) || (patterns.length > 0 && matches(path));
}
