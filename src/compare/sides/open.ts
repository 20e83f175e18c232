// Opens the sides of a comparison: checked out and installed, but not yet built.

import { changesSince, type FileChange } from "../../git/changes.js";
import { resolveRef } from "../../git/refs.js";
import { stampOf } from "../../git/stamps.js";
import { Refusal } from "../../model/failure.js";
import { atExit } from "../../process/at-exit.js";
import { removeScratch, Scratch } from "../../process/scratch.js";
import { builtFile } from "../../util/build-info.js";
import { realPathOf } from "../../util/files.js";
import { type Both, SIDE_NAMES, type Side, type SideName } from "../side.js";
import { bothSettled } from "./both-settled.js";
import { isFinished, openCheckout, type Recipe } from "./checkout.js";
import { CheckoutSide } from "./checkout-side.js";
import { takeSlot } from "./slots.js";
import { type SideOptions, type Surroundings, surroundingsOf } from "./surroundings.js";
import { stampOfAll } from "./walk.js";

const UNCONFINED =
  "no sandbox starts here, so builds and tests run unconfined, one side at a time, and no test is varied; on Linux, install bubblewrap and allow it user namespaces";

export interface SidesOptions extends SideOptions {
  commit: string;
  /** All that differs from the commit. The new side has only what is listed. */
  changes: readonly FileChange[];
  /** The changed files that decide the packages, where the old side is to have the new side's. */
  adopted?: readonly string[] | undefined;
}

export interface Opened {
  notes: string[];
  /** Ends what still runs, and leaves the sides to the next run. */
  close(): void;
}

export function openSides(options: SidesOptions): Promise<Both<Side> & Opened> {
  const { project, commit, changes, packages, adopted } = options;
  return opening(options, async (around, slotFor, notes) => {
    const locks = await packages.locks(options);
    const lent = locks ? undefined : await lentPackages(around);
    const names = { old: commit.slice(0, 7), new: "the working tree" };
    const changed = { old: adopted ?? [], new: pathsOf(changes) };
    const slots = { old: slotFor("old", commit, ...(adopted ? [locks?.new ?? ""] : [])), new: slotFor("new", commit) };
    const open = (side: SideName, given: Recipe["packages"]): Promise<Side> =>
      slots[side]({
        change: { project, commit, changes },
        changed: changed[side],
        packages: given,
        fetches: true,
        name: names[side],
      });

    const old = open("old", lent ?? { lock: locks?.[adopted ? "new" : "old"] ?? "" });
    const now = open("new", lent ?? { lock: locks?.new ?? "" }).catch(async (error) => {
      // A tarball that git ignores does not install in a checkout, which is no fault. But the user's packages stand
      // in only if they have the change, or it would be compared with itself.
      if (!locks || !isRefusal(error, "@install") || !(await packages.differ(project, await old))) throw error;
      notes.push(`the new side uses your installed packages, since ${error.failure.cause}`);
      return open("new", await lentPackages(around));
    });
    const sides = await bothSettled((side) => (side === "old" ? old : now));
    const failures = await bothSettled((side) => generate(sides[side], around));
    if (failures.old && failures.new) notes.push(`generated code may be stale or missing: ${failures.new.message}`);
    else {
      for (const side of SIDE_NAMES) {
        const failure = failures[side];
        if (failure) throw blamed(failure, names[side]);
      }
    }
    return sides;
  });
}

/** The working tree alone, made as the new side is. */
export function openWorkingSide(options: SideOptions): Promise<{ side: Side } & Opened> {
  const { project, packages } = options;
  return opening(options, async (around, slotFor, notes) => {
    const commit = await resolveRef("capture", project.root, "HEAD");
    const changes = await changesSince(project, commit, around.scratch.freshPath(), { lineEndings: true });
    // With no change of its own, this asks only whether the user's packages can be lent at all.
    const isLent = (await packages.locks({ project, commit, changes: [] })) === undefined;
    const lock = isLent ? undefined : (await packages.locks({ project, commit, changes }))?.new;
    const given = lock ? { lock } : await lentPackages(around);
    const recipe = {
      change: { project, commit, changes },
      changed: pathsOf(changes),
      packages: given,
      fetches: false,
      name: "the working tree",
    };
    const side = await slotFor("new", commit, "alone")(recipe);
    const failure = await generate(side, around);
    if (failure) notes.push(`generated code may be stale or missing: ${failure.message}`);
    return { side };
  });
}

/** Takes a slot, and gives the way to open a side in it. */
type SlotFor = (side: SideName, ...key: string[]) => (recipe: Recipe) => Promise<Side>;

async function opening<Sides>(
  options: SideOptions,
  open: (around: Surroundings, slotFor: SlotFor, notes: string[]) => Promise<Sides>,
): Promise<Sides & Opened> {
  const { project } = options;
  const scratch = new Scratch(project.top);
  const closers = [(): void => scratch.remove()];
  const close = (): void => {
    while (closers.length > 0) closers.pop()?.();
  };
  closers.push(atExit(close));
  try {
    options.onPhase?.("checking out");
    const around = await surroundingsOf(options, scratch);
    const { sandbox } = around;
    const slotFor: SlotFor = (name, ...key) => {
      const mode = [sandbox?.hasMounts, sandbox?.hasOverlays];
      // Another build of vise may keep other things in a slot.
      const { folder, release } = takeSlot([stampOf(builtFile("api.js")), project.root, mode, name, ...key]);
      closers.push(release, () => isFinished(folder) || removeScratch(folder));
      return async (recipe) => {
        const side = new CheckoutSide(name, await openCheckout(folder, recipe, around), around);
        closers.push(() => side.close());
        return side;
      };
    };
    const notes = sandbox || options.sandbox === false ? [] : [UNCONFINED];
    return { ...(await open(around, slotFor, notes)), notes, close };
  } catch (error) {
    close();
    throw error;
  }
}

/** An overlay shows the user's packages as they are now, so its stamp only has to notice an install. A copy goes stale. */
async function lentPackages({ project, packages, sandbox }: Surroundings): Promise<Recipe["packages"]> {
  const lent = await packages.installedIn(project.top);
  const real = lent.map((path) => realPathOf(`${project.top}/${path}`).slice(1));
  return { lent, stamp: stampOfAll("", real, packages.caches, sandbox?.hasOverlays ? 1 : Infinity) };
}

/** Nothing says which files a generator reads, so it runs again whenever the side's files are new to it. */
async function generate(side: Side, { packages, onPhase }: Surroundings): Promise<Refusal | undefined> {
  const generator = packages.generator(side);
  if (!generator) return undefined;
  onPhase?.("generating");
  const restore = await side.checkpoint();
  try {
    return void (await side.build(generator));
  } catch (error) {
    if (!isRefusal(error, "@setup")) throw error;
    await restore();
    const cause = error.failure.cause.replace(/^setup:/, () => `\`${generator.run}\``);
    return new Refusal("@install", { ...error.failure, cause });
  }
}

function blamed({ key, failure }: Refusal, name: string): Refusal {
  return new Refusal(key, { ...failure, cause: `in ${name}, ${failure.cause}` });
}

function pathsOf(changes: readonly FileChange[]): string[] {
  return changes.flatMap(({ path, renamedFrom }) => (renamedFrom === undefined ? [path] : [renamedFrom, path]));
}

function isRefusal(error: unknown, key: string): error is Refusal {
  return error instanceof Refusal && error.key === key;
}
