import type { Project } from "../../git/project.js";
import type { Manifest } from "../../manifest/manifest.js";

export interface Finding {
  check: string;
  detail: string;
  remedy: string;
}

/** What the checks look at. Paths are from the project root. */
export interface DoctorContext {
  project: Project;
  manifest: Manifest | undefined;
  tracked: ReadonlySet<string>;
  /** Every uncommitted path, and whether it is untracked. */
  uncommitted: ReadonlyMap<string, { untracked: boolean }>;
}

export type Check = (context: DoctorContext) => Finding[] | Promise<Finding[]>;
