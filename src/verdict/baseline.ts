import type { Observation } from "./observation.js";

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
}

/** The test file that declares a probe, and its Vitest project where the file runs in several. */
export interface Source {
  file: string;
  project?: string | undefined;
}

export interface FrozenProbe extends Declaration {
  recordedCommit: string;
  observation: Observation;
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
}
