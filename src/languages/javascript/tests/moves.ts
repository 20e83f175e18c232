// A test's text follows the files that have moved.

import { posix } from "node:path";
import type { Both, SideName } from "../../../compare/side.js";
import type { FileChange } from "../../../git/changes.js";
import { isRelative } from "../source/module-graph.js";

export class Moves {
  /** For each side, its path for each moved file of the other side's. */
  readonly #onto: Both<Map<string, string>> = { old: new Map(), new: new Map() };

  constructor(changes: readonly FileChange[]) {
    for (const { path, renamedFrom } of changes) {
      if (renamedFrom === undefined) continue;
      this.#onto.new.set(renamedFrom, path);
      this.#onto.old.set(path, renamedFrom);
    }
  }

  get isEmpty(): boolean {
    return this.#onto.new.size === 0;
  }

  /** Where a file of one side's is on another. */
  place(path: string, from: SideName, onto: SideName): string {
    return from === onto ? path : (this.#onto[onto].get(path) ?? path);
  }

  /** The specifier by which `importer` finds `target` on another side. Undefined where it is the same. */
  respell(specifier: string, importer: string, target: string, from: SideName, onto: SideName): string | undefined {
    const [here, there] = [this.place(importer, from, onto), this.place(target, from, onto)];
    if (there === target && (here === importer || !isRelative(specifier))) return undefined;
    const spelt = spellingOf(specifier, target, there);
    const relative = posix.relative(posix.dirname(here), spelt).replace(/^(?!\.\.\/)/, "./");
    return relative === specifier ? undefined : relative;
  }
}

/** A specifier with no extension stays without one, and TypeScript's `a.js` for `a.ts` stays so. */
function spellingOf(specifier: string, target: string, moved: string): string {
  const written = /\.[cm]?[jt]sx?$/.exec(specifier)?.[0];
  if (!/\.[cm]?[jt]sx?$/.test(moved) || (written && target.endsWith(written) && !/\.[cm]?tsx?$/.test(moved)))
    return moved;
  return moved.replace(/\.\w+$/, written ?? "");
}
