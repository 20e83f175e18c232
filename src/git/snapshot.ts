import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fromTop, isAmong, LOCAL_STATE } from "../model/paths.js";
import { changedKeys, sorted } from "../text/order.js";
import { askGit } from "./git.js";
import type { Project } from "./project.js";
import { isOwnOutput, operatorFiles, stampOf, TrackedStamps } from "./stamps.js";
import { type GitStatus, gitStatus, trackedList } from "./status.js";

/** Stamping so few is quicker than doing it beside git. */
const FEW_FILES = 200;

/** Everything that a run must leave alone, at one moment. Paths are from git's top level. */
export interface Snapshot {
  status: GitStatus;
  tracked: TrackedStamps;
  /** Of the uncommitted files, and of the operator's. */
  stamps: Map<string, string>;
  /** HEAD and git's ignore settings, by the name that messages give them. */
  settings: Map<string, string>;
  excludes: ExcludesSetting;
}

/** The file that core.excludesFile names, and the stamps of the config files when git was asked for it. */
interface ExcludesSetting {
  path: string;
  configStamps: string;
}

/** To compare with an earlier one, give it. A file that has become tracked since then shows in the status. */
export async function takeSnapshot(project: Project, earlier?: Snapshot): Promise<Snapshot> {
  const { top, prefix, root } = project;
  const stamps = new Map<string, string>();
  const [tracked, status, excludes] = await Promise.all([
    // The files are stamped while git works on the status.
    Promise.resolve(earlier?.tracked.paths ?? trackedList(top)).then((paths) => new TrackedStamps(top, paths)),
    // With the earlier setting, so that no change to git's config can hide a file.
    gitStatus(
      top,
      earlier && {
        config: { "core.excludesFile": earlier.excludes.path },
        blocking: earlier.tracked.paths.length < FEW_FILES,
      },
    ),
    excludesSetting(project, earlier?.excludes),
  ]);

  const localState = LOCAL_STATE.map((path) => prefix + path);
  for (const [path, state] of status.changes) {
    if (isAmong(path, localState)) status.changes.delete(path);
    else stamps.set(path, `${state} ${stampOf(`${top}/${path}`)}`);
  }
  for (const path of operatorFiles(root)) {
    if (!stamps.has(prefix + path)) stamps.set(prefix + path, stampOf(`${root}/${path}`));
  }

  const settings = new Map([
    ["HEAD", `${status.commit} ${status.branch}`],
    [".git/info/exclude", stampOf(project.excludeFile)],
    ["git's core.excludesFile", `${excludes.path} ${stampOf(excludes.path)}`],
  ]);
  return { status, tracked, stamps, settings, excludes };
}

/** What changed between two snapshots: settings by name, then files by their path from the project root. */
export function changesBetween(project: Project, before: Snapshot, after: Snapshot): string[] {
  const files = new Set([...after.tracked.changedSince(before.tracked), ...changedKeys(before.stamps, after.stamps)]);
  return [...changedKeys(before.settings, after.settings), ...fromRoot(project, sorted(files))];
}

/** The uncommitted files, by their path from the project root. */
export function uncommitted(project: Project, { status }: Snapshot): string[] {
  return fromRoot(project, [...status.changes.keys()]);
}

function fromRoot({ top, prefix }: Project, paths: readonly string[]): string[] {
  return paths.filter((path) => !isOwnOutput(`${top}/${path}`)).map((path) => fromTop(prefix, path));
}

/** Starting git is a good part of a small gate, so it is asked again only if a config file has been written. */
async function excludesSetting({ top, excludeFile }: Project, earlier?: ExcludesSetting): Promise<ExcludesSetting> {
  const userFolder = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git");
  const configs = [join(excludeFile, "../../config"), join(homedir(), ".gitconfig"), join(userFolder, "config")];
  const configStamps = configs.map(stampOf).join();
  if (earlier?.configStamps === configStamps) return earlier;
  const setting = await askGit(top, "config", "--type=path", "--get", "core.excludesFile");
  // An empty setting turns the usual file off.
  const path = setting?.trim() ?? join(userFolder, "ignore");
  return { path: path && resolve(top, path), configStamps };
}
