import type { Observation } from "./observation.js";
import type { RulesVersion } from "./rules.js";

/** Stands for the hash of a definition or file that both sides of a merge changed. Nothing matches it, so it needs a review. */
export const DISPUTED = `sha256:${"0".repeat(64)}`;

export interface Platform {
  os: string;
  arch: string;
}

export interface Stubs {
  tz: string;
  lang: string;
  seed: string;
  network: string;
}

/** What the manifest says about every probe at once. */
export interface Conditions {
  stubs: Stubs;
  /** Names of the variables forwarded from the caller. */
  pass: readonly string[];
  setupHash?: string | undefined;
  vitestHash?: string | undefined;
  /** The path in `[values] serializers`. The file's hash is among the protected ones. */
  serializers?: string | undefined;
}

export interface Fingerprint extends Platform, Conditions {
  /** Each fingerprint command, and what it printed. */
  env: ReadonlyMap<string, string>;
}

/** What makes a probe the same probe: its definition and its inputs. */
export interface Declaration {
  runHash: string;
  deps: ReadonlyMap<string, string>;
  /** Absent for a probe of vise.toml. */
  source?: Source | undefined;
  pin?: Pin | undefined;
}

/** A probe that states what the program should do. Its baseline is its specs, not a run. */
export interface Pin {
  /** Each spec file's hash. */
  specs: ReadonlyMap<string, string>;
  /** Only as declared: what the specs say. */
  expected?: Observation;
  /** Only as frozen: it was met on a clean tree, and is an ordinary probe from then on. */
  accepted?: boolean;
}

/** The test file that declares a probe, and its Vitest project where the file runs in several. */
export interface Source {
  file: string;
  project?: string | undefined;
  /** How the id ends, for a case of `each_line` or `matrix`. Nothing else tells that text from the title before it. */
  case?: string | undefined;
  /** For a block or a matcher from rules 3 on, the hash of the code that leads to it. */
  code?: string | undefined;
}

export interface FrozenProbe extends Declaration {
  rules: RulesVersion;
  recordedCommit: string;
  /** For a call, the major version of the Node that it was recorded on. */
  node?: number | undefined;
  observation: Observation;
}

/** What it freezes, without when and where it was recorded. */
export function withoutOrigin(probe: FrozenProbe): FrozenProbe {
  return { ...probe, recordedCommit: "", node: undefined };
}

export interface MetricDeclaration {
  runHash: string;
  direction: "up" | "down";
  enforce: "none" | "no-regress";
}

export interface Measurement {
  value: number;
  toolVersion: string;
}

export interface FrozenMetric extends Measurement {
  runHash: string;
}

export interface Baseline {
  fingerprint: Fingerprint;
  probes: ReadonlyMap<string, FrozenProbe>;
  metrics: ReadonlyMap<string, FrozenMetric>;
  /** The hash of each file that `protect` matches. */
  protected: ReadonlyMap<string, string>;
}
