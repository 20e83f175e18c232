// Which changed lines the commands run, as `vise coverage` would measure it. All probes share one.

import { Collector } from "../../coverage/collector.js";
import { selectChanged } from "../../coverage/file-selection.js";
import { measure } from "../../coverage/measurement.js";
import { filesOf } from "../../git/changes.js";
import { findProject } from "../../git/project.js";
import type { Sides } from "../target.js";

interface Line {
  /** From git's top level. */
  path: string;
  number: number;
  isReached: boolean;
}

export class ChangeCoverage {
  #lines: Line[] = [];
  #subject: ReturnType<typeof subjectOf> | undefined;
  #runs = 0;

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
    const { files } = measure(sources, collector, ({ kind }) => kind === "data");
    const ran: string[] = [];
    // It only guides the search, so a line is reached once any part of it has run.
    this.#lines = [...files].flatMap(([{ path }, states]) =>
      [...states.keys()].map((number) => {
        const runs = (["loaded", "executed"] as const).flatMap((depth) =>
          collector.reach.probesAt(path, number, depth),
        );
        if (runs.includes(id)) ran.push(`${path}:${number}`);
        return { path: prefix + path, number, isReached: runs.length > 0 };
      }),
    );
    return collector.cutShort.has(id) ? undefined : ran;
  }
}

async function subjectOf({ now, changes }: Sides) {
  const project = await findProject("fuzz", now.root);
  const { sources } = selectChanged(project, changes);
  return { prefix: project.prefix, sources, collector: new Collector(now.root, sources, await filesOf(project)) };
}
