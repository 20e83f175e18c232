// All edits of a change, and the programs that lie between the old code and the new.

import { append } from "../../util/lists.js";
import { idOf } from "./cause.js";
import { contentWith, type EditedFile, type Hunk } from "./hunk.js";
import { type SourceEdit, sourceEditsOf } from "./source-edits.js";

/** Files to write over a side. Undefined removes one. */
export type Program = Map<string, string | Buffer | undefined>;

/** The id of several edits is found by trying each run of them, which takes too long among more. */
const MOST_FOR_RUNS = 300;

export class EditList {
  readonly all: SourceEdit[];
  readonly #files: EditedFile[];

  constructor(hunks: readonly Hunk[]) {
    this.all = sourceEditsOf(hunks);
    this.#files = [...new Set(hunks.map(({ file }) => file))];
  }

  without(applied: ReadonlySet<SourceEdit>): SourceEdit[] {
    return this.all.filter((edit) => !applied.has(edit));
  }

  /** The old code with these edits, which must include what they need. */
  programWith(edits: Iterable<SourceEdit>): Program {
    const byFile = new Map<EditedFile, Hunk[]>();
    for (const { hunks } of edits) for (const hunk of hunks) append(byFile, hunk.file, hunk);
    const program: Program = new Map(
      this.#files.flatMap(({ paths }) => Object.values(paths).map((path) => [path, undefined])),
    );
    for (const file of this.#files) {
      const hunks = byFile.get(file) ?? [];
      const content = contentWith(file, hunks);
      if (content !== undefined)
        program.set(file.paths[hunks.some(({ role }) => role === "fixed") ? "new" : "old"], content);
    }
    return program;
  }

  /** The edits of each cause that these ids name. A cause is one edit, or some that follow each other. */
  named(ids: ReadonlySet<string>): SourceEdit[][] {
    const causes = this.all.filter((edit) => ids.has(idOf([edit]))).map((edit) => [edit]);
    for (let run = this.#runNamed(ids, causes); run; run = this.#runNamed(ids, causes)) causes.push(run);
    return causes;
  }

  #runNamed(ids: ReadonlySet<string>, known: readonly SourceEdit[][]): SourceEdit[] | undefined {
    if (known.length === ids.size) return undefined;
    // It may have been found before the others were accepted, or after.
    for (const edits of [this.without(withNeeds(known.flat())), this.all]) {
      const isNamed = (run: SourceEdit[]): boolean =>
        ids.has(idOf(run)) && !known.some((each) => idOf(each) === idOf(run));
      if (edits.length > 1 && isNamed(edits)) return edits;
      for (let first = 0; first < edits.length && edits.length <= MOST_FOR_RUNS; first++)
        for (let end = first + 2; end <= edits.length; end++)
          if (isNamed(edits.slice(first, end))) return edits.slice(first, end);
    }
    return undefined;
  }
}

export function withNeeds(edits: readonly SourceEdit[]): Set<SourceEdit> {
  return new Set(edits.flatMap((edit) => [edit, ...edit.needs]));
}
