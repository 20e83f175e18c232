import { records, tryGit } from "../git/git.js";
import { SOURCE } from "../manifest/source-files.js";
import { staleBuilds } from "../manifest/stale-builds.js";
import type { Baseline } from "../model/baseline.js";
import { type Failure, repairable } from "../model/failure.js";
import type { Session } from "../run/session.js";

/**
 * A pass proves nothing of a change that the build lacks. Only source that differs from the recorded commit counts, since a
 * checkout renews the times of files that are the same.
 */
export async function unbuiltChange(session: Session, recorded: Baseline["probes"]): Promise<Failure | undefined> {
  const { project, manifest, guard } = session;
  const entries = [...recorded.values()];
  const commits = [...new Set(entries.map(({ recordedCommit }) => recordedCommit))].filter((id) =>
    /^[0-9a-f]+$/.test(id),
  );
  const newest = await tryGit(project.root, "rev-list", "--max-count=1", "--ignore-missing", ...commits, "--");
  const since = newest.stdout.trim() || "HEAD";
  const differing = await tryGit(project.root, "diff", "--name-only", "--relative", "-z", since, "--");
  const changed = new Set([...records(differing.stdout), ...guard.uncommitted].filter((path) => SOURCE.test(path)));
  if (changed.size === 0) return undefined;

  const testFiles = [...new Set(entries.flatMap(({ source }) => source?.file ?? []))];
  const [cause] = staleBuilds(project.root, manifest, { seenByGit: new Set(guard.files), testFiles, changed });
  const remedy = 'build it and gate again; the operator can have vise do that, with [setup] run = "the build command"';
  return cause === undefined ? undefined : repairable(cause, remedy);
}
