import { findProject } from "../../git/project.js";
import { gitStatus, trackedFiles } from "../../git/status.js";
import { type Manifest, requireManifest } from "../../manifest/manifest.js";
import { fromTop } from "../../model/paths.js";
import { type Envelope, envelope } from "../../reply/envelope.js";
import { refusalOf } from "../../reply/errors.js";
import type { CommonOptions } from "../../run/options.js";
import { countOf } from "../../text/phrases.js";
import type { Check, Finding } from "./check.js";
import { localPaths, noFingerprint, trackedArtifacts, undeclaredDrivers } from "./manifest-checks.js";
import { largeUntrackedTree, noAgentRules, uncommittedBaseline, unignoredState } from "./repository-checks.js";
import { staleBuild } from "./stale-build.js";
import { oldGit, outdatedHooks } from "./tool-checks.js";
import { vitestSetup } from "./vitest-checks.js";

export interface DoctorReply extends Envelope {
  ready: boolean;
  findings: Finding[];
}

const CHECKS: readonly Check[] = [
  oldGit,
  noFingerprint,
  localPaths,
  undeclaredDrivers,
  staleBuild,
  uncommittedBaseline,
  unignoredState,
  noAgentRules,
  outdatedHooks,
  trackedArtifacts,
  largeUntrackedTree,
  vitestSetup,
];

const MOST_PER_CHECK = 10;

/** Looks for what would trip an agent, or another clone. It runs no probe and writes nothing. */
export async function doctor(options: CommonOptions): Promise<DoctorReply> {
  const findings = await examine(options).catch((error) => [findingOf(error)]);
  const next =
    findings.length === 0
      ? envelope("doctor", "proceed", "this project is ready for an agent")
      : envelope("doctor", "human", `see to ${countOf(findings.length, "finding")} before an agent works here`);
  return { ...next, ready: findings.length === 0, findings };
}

async function examine({ cwd }: CommonOptions): Promise<Finding[]> {
  const project = await findProject("doctor", cwd);
  const findings: Finding[] = [];
  let manifest: Manifest | undefined;
  try {
    manifest = requireManifest(project.root);
  } catch (error) {
    findings.push(findingOf(error));
  }

  const [tracked, { changes }] = await Promise.all([trackedFiles(project.root), gitStatus(project.top)]);
  const uncommitted = new Map(
    [...changes].map(([path, state]) => [fromTop(project.prefix, path), { untracked: state === "?" }]),
  );
  for (const check of CHECKS) {
    findings.push(...(await check({ project, manifest, tracked, uncommitted })).slice(0, MOST_PER_CHECK));
  }
  return findings;
}

function findingOf(error: unknown): Finding {
  const { key, failure } = refusalOf(error);
  return { check: key.replace("@", ""), detail: failure.cause, remedy: failure.remedy };
}
