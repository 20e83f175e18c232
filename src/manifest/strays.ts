import { type CloneView, worktreeAround } from "../git/clone-view.js";
import { generatedAmong } from "./generated.js";

/** The files that a baseline lists. A recording has none, and takes what setup has just generated in their place. */
export type Listed = { has(path: string): boolean } | undefined;

/**
 * What a search found, less the files that only happen to lie in this checkout. A search that finds nothing but ignored
 * files was aimed at them. git is asked only if the baseline does not list them all.
 */
export function withoutStrays(found: string[], clone: CloneView, listed: Listed, pattern = ""): string[] {
  if (found.every((path) => listed?.has(path))) return found;
  const ignored = new Set(found.filter((path) => !clone.has(path)));
  const isAimed = ignored.size === found.length;
  const wanted = listed ?? new Set(generatedAmong(clone.root, [...ignored]));
  return found.filter((path) => {
    if (!ignored.has(path) || wanted.has(path)) return true;
    if (!isAimed) return false;
    const worktree = worktreeAround(clone.root, path);
    return worktree === undefined || `${pattern}/`.startsWith(`${worktree}/`);
  });
}
