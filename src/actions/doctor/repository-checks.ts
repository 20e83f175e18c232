import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { missingRules } from "../../agents/rules.js";
import { blobPath, blobsOnDisk } from "../../baseline/blobs.js";
import { isLockfileDeleted, RESTORE_LOCKFILE } from "../../baseline/deleted.js";
import { ignoredBaseline } from "../../baseline/ignored.js";
import { askGit } from "../../git/git.js";
import { ATTRIBUTES, LOCAL_STATE, LOCKFILE, MANIFEST } from "../../model/paths.js";
import { countOf, listOf } from "../../text/phrases.js";
import { encodeName } from "../../util/file-names.js";
import { ifPresent, MIB } from "../../util/files.js";
import { AGENTS, agentsText } from "../init/init.js";
import type { Check } from "./check.js";

const MANY_FILES = 1000;
const MANY_BYTES = 50 * MIB;

export const uncommittedBaseline: Check = async ({ project: { root }, tracked, uncommitted }) => {
  const check = "baseline-committed";
  const ignored = await ignoredBaseline(root, blobsOnDisk(root));
  if (ignored) return [{ check, detail: ignored.cause, remedy: ignored.remedy }];
  if (await isLockfileDeleted(root)) return [{ check, detail: "there is no baseline", remedy: RESTORE_LOCKFILE }];
  if (!existsSync(join(root, LOCKFILE))) {
    return [
      { check, detail: "there is no baseline", remedy: `run \`vise record\`, then commit ${LOCKFILE} and .vise` },
    ];
  }
  const files = [MANIFEST, LOCKFILE, ATTRIBUTES, ...blobsOnDisk(root).map(blobPath)];
  const missing = files.filter((path) => uncommitted.has(path) || (!tracked.has(path) && existsSync(join(root, path))));
  if (missing.length === 0) return [];
  const detail = `the baseline is not committed, so another clone cannot gate: ${listOf(missing)}`;
  return [
    { check, detail, remedy: `commit ${MANIFEST}, ${LOCKFILE} and .vise, and make sure that git does not ignore them` },
  ];
};

export const unignoredState: Check = async ({ project }) => {
  const ignored = (await askGit(project.root, "check-ignore", ...LOCAL_STATE))?.split("\n") ?? [];
  const missing = LOCAL_STATE.filter((path) => !ignored.includes(path));
  if (missing.length === 0) return [];
  const remedy = "run `vise init` to add the ignore lines, and untrack any of these that is committed";
  return [{ check: "local-state-ignored", detail: `git does not ignore ${missing.join(", ")}`, remedy }];
};

export const noAgentRules: Check = ({ project }) => {
  const missing = missingRules(`${agentsText(project.root)}\n${agentsText(project.top)}`);
  if (!missing) return [];
  const detail = `${AGENTS} ${missing.lack}, so an agent will not know the rules`;
  return [{ check: "agent-contract", detail, remedy: "run `vise init`, which writes or prints them" }];
};

export const largeUntrackedTree: Check = ({ project, uncommitted }) => {
  const paths = [...uncommitted]
    .filter(([path, { untracked }]) => untracked && !path.startsWith(".vise/"))
    .map(([path]) => path);
  const bytes = paths.reduce(
    (sum, path) => sum + (ifPresent(() => lstatSync(encodeName(join(project.root, path))))?.size ?? 0),
    0,
  );
  if (paths.length < MANY_FILES && bytes < MANY_BYTES) return [];
  const places = listOf([...new Set(paths.map((path) => path.replace(/^((?:\.\.\/)*[^/]+\/).*/s, "$1")))]);
  const amount = `${countOf(paths.length, "file")}, ${Math.round(bytes / MIB)} MiB`;
  const detail = `every run has to watch a large untracked, unignored tree (${amount}): ${places}`;
  return [{ check: "snapshot-cost", detail, remedy: "add it to .gitignore, or commit it" }];
};
