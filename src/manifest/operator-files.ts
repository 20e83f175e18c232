import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { baselineIfReadable } from "../baseline/load.js";
import type { Baseline } from "../model/baseline.js";
import { canonical, isAmong, LOCKFILE, MANIFEST, OPERATOR_FILES } from "../model/paths.js";
import { Inputs } from "./inputs.js";
import { artifactsOf, type Manifest, readManifest } from "./manifest.js";

import { specFilesOf } from "./pin.js";

/** The files that only the operator may change, by path from the project root. The guard, the hook and the loop ask here. */
export class OperatorFiles {
  /** Those that have a name, as opposed to matching a pattern. */
  readonly named: ReadonlySet<string>;
  readonly #patterns: string[];

  /** Only the baseline knows the specs of pins in test files. */
  constructor(manifest: Manifest | undefined, baseline: Baseline | undefined) {
    this.named = new Set([
      ...OPERATOR_FILES,
      ...[...(baseline?.probes.values() ?? [])].flatMap(({ pin }) => [...(pin?.specs.keys() ?? [])]),
      ...(baseline?.protected.keys() ?? []),
      ...(manifest?.probe.flatMap(specFilesOf) ?? []),
      ...(manifest?.calls.map(({ calls }) => canonical(calls)) ?? []),
      ...(manifest ? serializerFiles(manifest) : []),
    ]);
    this.#patterns = manifest?.vise.protect.map(canonical) ?? [];
  }

  /** A damaged manifest or lockfile is the gate's to report. What can still be read stays protected. */
  static onDisk(root: string, manifest = unlessDamaged(() => readManifest(root))): OperatorFiles {
    return new OperatorFiles(manifest, baselineIfReadable(root));
  }

  /** The file need not exist yet. */
  includes(path: string): boolean {
    if (this.named.has(path) || isAmong(path, OPERATOR_FILES) || isAmong(path, this.#patterns)) return true;
    if (this.#patterns.length === 0 || /(^|\/)node_modules\//.test(path)) return false;
    const picomatch: typeof import("picomatch") = require("picomatch");
    // Without the flag, a wildcard stops at a line break.
    return picomatch.isMatch(path, this.#patterns, { flags: "s" });
  }
}

/** The nearest folder with a manifest or a lockfile, inside one repository. It needs no git. */
export function rootOf(path: string): string | undefined {
  if (existsSync(join(path, MANIFEST)) || existsSync(join(path, LOCKFILE))) return path;
  return path === dirname(path) || existsSync(join(path, ".git")) ? undefined : rootOf(dirname(path));
}

/** A serializer can hide a change. */
function serializerFiles({ values }: Pick<Manifest, "values">): string[] {
  return values.serializers === undefined ? [] : [canonical(values.serializers)];
}

function unlessDamaged<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/**
 * The hashes of the serializers' module and the files that `protect` matches, and the patterns that match nothing. To
 * compare with a baseline, give it: an ignored file counts if it is listed there.
 */
export function protectedFiles(
  root: string,
  { vise, probe, values }: Manifest,
  baseline?: Baseline,
): { hashes: Map<string, string>; idle: string[] } {
  const inputs = new Inputs(root, artifactsOf(probe), { packages: false });
  // They are checked before setup has run, so what it generates is not added.
  const known = baseline?.protected ?? new Set();
  const matching = (pattern: string): string[] => inputs.matching(pattern, known);
  const paths = vise.protect.flatMap(matching);
  paths.push(...serializerFiles({ values }).filter((path) => inputs.matching(path).includes(path)));
  const idle = vise.protect.filter((pattern) => matching(pattern).length === 0);
  return { hashes: new Map(paths.map((path) => [path, inputs.hashOf(path)])), idle };
}
