// Gives the same inputs to both sides.

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { ProbeSpec } from "../../manifest/schema.js";
import type { CommandRunner } from "../../process/command-runner.js";
import { runJobs } from "../../process/pool.js";
import type { Sides } from "../target.js";
import type { Answer } from "./answer.js";
import type { Input } from "./inputs.js";
import { answerOf, type Invocation } from "./side.js";

export interface Trial {
  input: Input;
  old: Answer;
  now: Answer;
}

export class Pair {
  /** In seconds. */
  timeout: number;
  readonly #folder: string;
  readonly #masks: Invocation["masks"];

  constructor(
    readonly sides: Sides,
    readonly runners: { old: CommandRunner; now: CommandRunner },
    readonly spec: ProbeSpec,
    readonly jobs: number,
  ) {
    const { old, now } = sides;
    this.timeout = spec.timeout;
    this.#folder = join(now.folder, "cases");
    // Either side may name the other's tree, since they can share installed packages.
    const trees = [old, now].flatMap(({ root, top }) => [[root, "<root>"] as const, [top, "<top>"] as const]);
    this.#masks = trees.sort(([one], [other]) => other.length - one.length);
  }

  async try(inputs: readonly Input[], timeout = this.timeout): Promise<Trial[]> {
    const trials = inputs.map((input): Partial<Trial> => ({ input }));
    const jobs = inputs.flatMap((input, at) => {
      const invocation = { ...this.#place(input, join(this.#folder, String(at).padStart(3, "0"))), timeout };
      return (["old", "now"] as const).map((side) => ({
        alone: this.spec.serial,
        resources: [],
        run: async () => {
          Object.assign(trials[at] ?? {}, { [side]: await answerOf(this.runners[side], invocation) });
          return true;
        },
      }));
    });
    await runJobs(jobs, this.jobs).finally(() => rmSync(this.#folder, { recursive: true, force: true }));
    return trials as Trial[];
  }

  /** What the new side does with a case where it lies, as in a gate. */
  inPlace({ file = "", combination }: Input): Promise<Answer> {
    const { spec, timeout } = this;
    const invocation = { spec, timeout, stdin: this.#stdin, masks: this.#masks };
    return answerOf(this.runners.now, { ...invocation, env: { ...combination, VISE_CASE: file } });
  }

  get #stdin(): string | undefined {
    return this.spec.stdin && join(this.sides.now.root, this.spec.stdin);
  }

  #place({ text, file, combination }: Input, folder: string): Omit<Invocation, "timeout"> {
    const { spec } = this;
    const common = { spec, stdin: this.#stdin, masks: [[folder, "<cases>"] as const, ...this.#masks] };
    if (file === undefined) return { ...common, env: { ...combination, VISE_LINE: text } };
    const path = join(folder, basename(file));
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, text);
    if (spec.each === undefined) return { ...common, env: { ...combination }, stdin: path };
    return { ...common, env: { ...combination, VISE_CASE: path } };
  }
}
