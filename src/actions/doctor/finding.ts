import type { Manifest } from "../../manifest/manifest.js";
import type { Project } from "../../workspace/project.js";

export interface Finding {
  check: string;
  detail: string;
  remedy: string;
}

/** What the checks look at. Paths are from the project root. */
export interface Patient {
  project: Project;
  manifest: Manifest | undefined;
  tracked: ReadonlySet<string>;
  /** Every uncommitted path, and whether it is untracked. */
  uncommitted: ReadonlyMap<string, { untracked: boolean }>;
}

export type Check = (patient: Patient) => Finding[] | Promise<Finding[]>;
