import { lstatSync, rmSync } from "node:fs";
import { join, posix } from "node:path";
import { type Failure, forOperator, repairable } from "../../model/failure.js";
import type { Content } from "../../model/observation.js";
import type { Fallible } from "../../model/run.js";
import { ifPresent, messageOf } from "../../util/files.js";

/** Deletes a probe's artifacts before its run: all of them, or none if one is not safe to delete. */
export function clearArtifacts(
  root: string,
  paths: readonly string[],
  isTracked: (path: string) => boolean,
): Failure | undefined {
  for (const path of paths) {
    const failure = isTracked(path) ? trackedArtifact(path) : unlessPlainFile(root, path);
    if (failure) return failure;
  }
  for (const path of paths) ifPresent(() => rmSync(join(root, path)));
  return undefined;
}

export function observeArtifacts(
  root: string,
  paths: readonly string[],
  read: (path: string) => Content,
): Fallible<Map<string, Content>> {
  const contents = new Map<string, Content>();
  for (const path of paths) {
    const failure = unlessPlainFile(root, path);
    if (failure) return { failure };
    try {
      const content = ifPresent(() => read(join(root, path)));
      const missing = repairable(`its artifact ${path} is missing`, "make the command write that file");
      if (!content) return { failure: { ...missing, unbuilt: true } };
      contents.set(path, content);
    } catch (error) {
      return { failure: repairable(`its artifact ${path} cannot be read: ${messageOf(error)}`, "make it readable") };
    }
  }
  return { seen: contents };
}

function trackedArtifact(path: string): Failure {
  return forOperator(
    `its artifact ${path} is tracked by git, and vise deletes artifacts before each run`,
    "untrack it with `git rm --cached` and ignore it, or take it out of files",
  );
}

/** Through a symlink, deleting or reading could reach anything on the machine. */
function unlessPlainFile(root: string, path: string): Failure | undefined {
  for (let step = path; step !== "."; step = posix.dirname(step)) {
    const stats = ifPresent(() => lstatSync(join(root, step)));
    if (stats?.isSymbolicLink()) {
      const cause = step === path ? "is a symlink" : `is behind the symlink ${step}`;
      return repairable(`its artifact ${path} ${cause}`, "remove the link, and have the command write a plain file");
    }
    if (step === path && stats && !stats.isFile()) {
      return repairable(`its artifact ${path} is a folder or special file`, "files takes single, regular files only");
    }
  }
  return undefined;
}
