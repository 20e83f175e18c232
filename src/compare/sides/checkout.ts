// Makes a side's files and packages in its slot, or puts back those that an earlier run left there.

import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { plainlyIn } from "../../git/checkouts/disposable.js";
import { StandaloneCheckout } from "../../git/checkouts/standalone.js";
import { git, records, tryGit } from "../../git/git.js";
import { CommandRunner } from "../../process/command-runner.js";
import { runInstallStep } from "../../process/install-step.js";
import { removeScratch } from "../../process/scratch.js";
import { ifPresent } from "../../util/files.js";
import { digestOf } from "../../util/hash.js";
import { bringChanges } from "./changed-files.js";
import type { Change, Tree } from "./packages.js";
import { type Known, SideFiles, type Snapshot } from "./side-files.js";
import { type Provided, providePackages, stampOfUnprotected } from "./side-packages.js";
import type { Surroundings } from "./surroundings.js";

const MEMORY = "memory";
/** Written last, so that a side whose making was cut off is never used. */
const READY = "ready.json";

export interface Recipe {
  change: Change;
  /** The paths that are taken from the working tree. */
  changed: readonly string[];
  /** Either the digest of what the side installs, or the user's packages and their stamp. */
  packages: { lock: string } | { lent: string[]; stamp: string };
  /** Whether a submodule that the user lacks is fetched. */
  fetches: boolean;
  /** What a refusal calls it. */
  name: string;
}

export interface Checkout extends Tree {
  slot: string;
  memory: string;
  files: SideFiles;
  /** The files of the commit. */
  base: Snapshot;
  provided: Provided;
  /** Each file that tells git where to borrow objects, and that place. */
  borrowed: { file: string; objects: string }[];
}

interface Ready extends Pick<Checkout, "provided" | "borrowed"> {
  key: string;
  /** The commit's files, with the stamps that they had at first. */
  known: Parameters<Known["set"]>[];
}

export async function openCheckout(slot: string, recipe: Recipe, around: Surroundings): Promise<Checkout> {
  const text = ifPresent(() => readFileSync(join(slot, READY), "utf8"));
  const ready: Ready | undefined = text ? JSON.parse(text) : undefined;
  const isUsable =
    ready?.key === digestOf(recipe.packages) &&
    ready.provided.paths.every((path) => existsSync(join(slot, "tree", path))) &&
    ready.provided.stamp === stampOfUnprotected(join(slot, "tree"), ready.provided);
  if (!isUsable) return makeCheckout(slot, recipe, around);

  const files = new SideFiles(slot, new Map(ready.known));
  files.skipped = new Set(ready.provided.paths);
  const checkout = checkoutOf(files, ready, around);
  await files.restore(checkout.base);
  if (ready.known.some(([path, [stamp]]) => files.known.get(path)?.[0] !== stamp))
    save(slot, { ...ready, known: [...checkout.base.keys()].flatMap((path) => entryOf(files.known, path)) });
  if (recipe.changed.length === 0) return checkout;
  await bringChanges(around.project.top, files, recipe.changed, around.scratch);
  files.snapshot();
  return checkout;
}

export function isFinished(slot: string): boolean {
  return existsSync(join(slot, READY));
}

/** A user who has fetched none has no need of them. git marks such a submodule with a minus. */
async function worksWithoutSubmodules(top: string): Promise<boolean> {
  return /^(-.*\n)+$/.test((await tryGit(top, "submodule", "status")).stdout);
}

async function makeCheckout(slot: string, recipe: Recipe, around: Surroundings): Promise<Checkout> {
  const { project, packages, scratch, sandbox } = around;
  for (const name of [READY, ...readdirSync(slot)]) if (name !== MEMORY) removeScratch(join(slot, name));
  mkdirSync(join(slot, MEMORY), { recursive: true });
  const files = new SideFiles(slot);
  const tree = await StandaloneCheckout.ofCommit(project, recipe.change.commit, files.top);
  const { top } = tree;
  if (tree.lacksSubmodules && recipe.fetches && !(await worksWithoutSubmodules(project.top))) {
    const step = { run: "git submodule update --init --recursive", cwd: top };
    const remedy = "run that in your own checkout, or name another commit with --since REF";
    await withRunner(tree, around, (runner) => runInstallStep(runner, step, { name: recipe.name, remedy }));
  }
  // Each loose ref would be one more file to look at before every command.
  const [tracked] = await Promise.all([
    git(plainlyIn(top), "ls-files", "-z"),
    git(plainlyIn(top), "pack-refs", "--all"),
  ]);
  copyFileSync(join(top, ".git/index"), files.index);
  const repositoryFiles = (base: Snapshot, ending: RegExp): string[] =>
    [...base.keys()].filter((path) => path.includes(".git/") && ending.test(path));
  const committed = new Set(records(tracked));
  let base = files.snapshot(committed);
  const configs = repositoryFiles(base, /(^|\/)\.git\/(modules\/.*\/)?config$/);
  if (configs.filter((path) => removePasswords(join(top, path))).length > 0) base = files.snapshot();
  const known = [...files.known];
  const borrowed = repositoryFiles(base, /\/objects\/info\/alternates$/).map((file) => ({
    file,
    objects: readFileSync(join(top, file), "utf8").trim(),
  }));

  await bringChanges(project.top, files, recipe.changed, scratch);
  const wanted = recipe.changed.length > 0 ? files.snapshot() : base;
  around.signal?.throwIfAborted();
  const lent = "lent" in recipe.packages ? recipe.packages.lent : undefined;
  if (!lent) {
    around.onPhase?.("installing");
    await withRunner(tree, around, (runner) => packages.install(tree, { ...recipe.change, runner, name: recipe.name }));
  }
  // Packages that are committed are files like any other.
  const paths = (lent ?? (await packages.installedIn(top))).filter(
    (path) => !wanted.has(path) && existsSync(dirname(join(top, path))),
  );
  const hasOverlays = sandbox?.hasOverlays ?? false;
  const provided = await providePackages({ slot, top, source: lent ? project.top : top, paths, packages, hasOverlays });
  files.skipped = new Set(paths);
  // An install may edit the lockfile, and its scripts may leave files that a side with lent packages would lack.
  await files.restore(withFoldersOf(paths, wanted));
  const ready = { key: digestOf(recipe.packages), known, provided, borrowed };
  save(slot, ready);
  return checkoutOf(files, ready, around);
}

function checkoutOf(files: SideFiles, { known, provided, borrowed }: Ready, { project }: Surroundings): Checkout {
  const { top } = files;
  const [slot, root] = [dirname(top), join(top, project.prefix).replace(/\/$/, "")];
  const base = withFoldersOf(provided.paths, new Map(known.map(([path, [, content]]) => [path, content])));
  return { slot, top, root, memory: join(slot, MEMORY), files, base, provided, borrowed };
}

/** Packages may lie in a folder that git does not know, and restoring must not remove that. */
function withFoldersOf(paths: readonly string[], snapshot: Snapshot): Snapshot {
  const all = new Map(snapshot);
  for (const path of paths)
    for (let folder = dirname(path); folder !== "." && !all.has(folder); folder = dirname(folder))
      all.set(folder, `folder ${0o755}`);
  return all;
}

function entryOf(known: Known, path: string): Ready["known"] {
  const entry = known.get(path);
  return entry ? [[path, entry]] : [];
}

function save(slot: string, ready: Ready): void {
  writeFileSync(join(slot, "draft"), JSON.stringify(ready));
  renameSync(join(slot, "draft"), join(slot, READY));
}

/** The URL of a remote may hold a token. Says whether one did. */
function removePasswords(config: string): boolean {
  const before = readFileSync(config, "utf8");
  const after = before.replace(/(?<=https?:\/\/)[^/@\s]+@/g, "");
  if (after !== before) writeFileSync(config, after);
  return after !== before;
}

async function withRunner(
  project: Tree,
  { manifest, signal }: Surroundings,
  use: (runner: CommandRunner) => Promise<void>,
): Promise<void> {
  const runner = new CommandRunner({ project, manifest, signal });
  await use(runner).finally(() => runner.close());
}
