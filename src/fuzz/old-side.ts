// The program at a commit: checked out, installed and built outside the repository, and kept for the next run.

import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { basename, join } from "node:path";
import type { FileChange } from "../git/changes.js";
import { changedCopies } from "../git/checkouts/old-packages.js";
import { StandaloneCheckout } from "../git/checkouts/standalone.js";
import type { Project } from "../git/project.js";
import { forOperator, Refusal } from "../model/failure.js";
import { atExit } from "../process/at-exit.js";
import { removeScratch } from "../process/scratch.js";
import { ifPresent } from "../util/files.js";
import { hashOf, hexOf } from "../util/hash.js";
import { PACKAGE_LOCKFILES } from "../util/package-json.js";

const KEPT_MS = 24 * 3600 * 1000;
const MOST_KEPT = 6;
/** Written last, so that a side whose making was cut off is never used. */
const READY = "ready.json";

export interface Request<Kept> {
  project: Project;
  commit: string;
  changes: readonly FileChange[];
  /** Whatever else decides what `prepare` makes. */
  key: unknown;
  /** Installs and builds. What it gives is kept, as JSON. */
  prepare(checkout: StandaloneCheckout): Promise<Kept>;
}

export async function openOldSide<Kept>({
  project,
  commit,
  changes,
  key,
  prepare,
}: Request<Kept>): Promise<{ root: string; top: string; kept: Kept }> {
  const cache = cacheFolder();
  // Linked packages are the working tree's, so they serve only while its manifests stay as they are.
  const manifests = changes
    .filter(({ path }) => ["package.json", ...PACKAGE_LOCKFILES].includes(basename(path)))
    .map(({ path }) => ifPresent(() => hashOf(readFileSync(join(project.top, path)))));
  const copies = await changedCopies(project, changes);
  const name = hexOf(hashOf(JSON.stringify([project.root, commit, manifests, copies, key]))).slice(0, 16);
  for (const folder of readdirSync(cache).filter((each) => each.startsWith(name))) {
    const ready = ifPresent(() => readFileSync(join(cache, folder, READY), "utf8"));
    if (ready) return JSON.parse(ready);
  }

  prune(cache);
  const folder = mkdtempSync(join(cache, `${name}-`));
  const forget = atExit(() => removeScratch(folder));
  try {
    const checkout = await StandaloneCheckout.ofCommit(project, commit, join(folder, "tree"));
    const side = { root: checkout.root, top: checkout.top, kept: await prepare(checkout) };
    writeFileSync(join(folder, "draft"), JSON.stringify(side));
    renameSync(join(folder, "draft"), join(folder, READY));
    return side;
  } catch (error) {
    removeScratch(folder);
    throw error;
  } finally {
    forget();
  }
}

function cacheFolder(): string {
  const { uid } = userInfo();
  const folder = join(realpathSync(tmpdir()), `vise-fuzz-${uid}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (statSync(folder).uid === uid) return folder;
  throw new Refusal(
    "@scratch",
    forOperator(`${folder} belongs to another user`, "remove it, or point TMPDIR at another folder"),
  );
}

/** A side from the last hour may be in use. */
function prune(cache: string): void {
  const ages = readdirSync(cache).map((name) => ({
    path: join(cache, name),
    age: Date.now() - (ifPresent(() => statSync(join(cache, name)).mtimeMs) ?? 0),
  }));
  for (const [rank, { path, age }] of ages.sort((a, b) => a.age - b.age).entries()) {
    if (age > KEPT_MS || (rank >= MOST_KEPT && age > KEPT_MS / 24)) removeScratch(path);
  }
}
