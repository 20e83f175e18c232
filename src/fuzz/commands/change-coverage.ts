// Which changed lines the commands run, as `vise coverage` would measure it. All probes share one.

import { Collector } from "../../coverage/collector.js";
import { selectChanged } from "../../coverage/file-selection.js";
import { measure } from "../../coverage/measurement.js";
import { filesOf } from "../../git/changes.js";
import { findProject } from "../../git/project.js";
import { countOf, listOf } from "../../text/phrases.js";
import type { ReachedLines, Sides } from "../target.js";

interface Line {
  /** From git's top level. */
  path: string;
  number: number;
  isReached: boolean;
}

interface Report {
  lines: ReachedLines;
  notes: string[];
}

export class ChangeCoverage {
  /** How many inputs were compared, and how many of those were measured. */
  readonly inputs = { compared: 0, measured: 0 };
  #lines: Line[] = [];
  #unmeasuredCode: string[] = [];
  #subject: ReturnType<typeof subjectOf> | undefined;
  #runs = 0;
  #probes = 0;

  constructor(readonly sides: Sides) {}

  get isAnyReached(): boolean {
    return this.#lines.some(({ isReached }) => isReached);
  }

  get isAnyUnreached(): boolean {
    return this.#lines.some(({ isReached }) => !isReached);
  }

  /** Reads what one input's run wrote. It gives the changed lines that ran, or undefined if the data is not whole. */
  async add(folder: string): Promise<string[] | undefined> {
    this.#subject ??= subjectOf(this.sides);
    const { prefix, sources, collector } = await this.#subject;
    const id = String(this.#runs++);
    collector.addFolder(folder, { probes: [id], depth: "executed" });
    const { files, unmeasured } = measure(sources, collector, ({ kind }) => kind === "data");
    const ran: string[] = [];
    this.#unmeasuredCode = [...unmeasured.keys()].map(({ path }) => path);
    // As for calls, a line is reached once any part of it has run.
    this.#lines = [...files].flatMap(([{ path }, states]) =>
      [...states.keys()].map((number) => {
        const runs = (["loaded", "executed"] as const).flatMap((depth) =>
          collector.reach.probesAt(path, number, depth),
        );
        if (runs.includes(id)) ran.push(`${path}:${number}`);
        return { path: prefix + path, number, isReached: runs.length > 0 };
      }),
    );
    if (collector.cutShort.has(id)) return undefined;
    this.inputs.measured++;
    return ran;
  }

  /** A probe starts its search. */
  join(): void {
    this.#probes++;
  }

  /** A probe has finished. The last one reports for all. */
  leave(): Report {
    return --this.#probes === 0 ? this.#report() : { lines: new Map(), notes: [] };
  }

  /** "None was reached" stops the user, so it is said only if every input and all changed code was measured. */
  #report(): Report {
    if (this.#lines.length === 0) {
      const note = "the changed lines that commands reach were not measured; `vise coverage` says what that needs";
      return { lines: new Map(), notes: [note] };
    }
    const { compared, measured } = this.inputs;
    const sample = `${measured} of the commands' ${countOf(compared, "input")}`;
    const isSample = measured < compared && this.isAnyUnreached;
    const notes = [
      this.#unmeasuredCode.length > 0 && `the lines of ${listOf(this.#unmeasuredCode)} were not measured`,
      isSample &&
        (this.isAnyReached
          ? `lines were measured for ${sample}, so the others may have reached more`
          : `lines were measured for ${sample}, and none of those reached the change; add a case that does`),
    ].filter((note) => note !== false);
    const lines: ReachedLines = new Map();
    for (const { path, number, isReached } of this.isAnyReached || notes.length === 0 ? this.#lines : [])
      lines.set(path, (lines.get(path) ?? new Map()).set(number, isReached));
    return { lines, notes };
  }
}

async function subjectOf({ now, changes }: Sides) {
  const project = await findProject("fuzz", now.root);
  const { sources } = selectChanged(project, changes);
  return { prefix: project.prefix, sources, collector: new Collector(now.root, sources, await filesOf(project)) };
}
