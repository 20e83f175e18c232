// Gives the same inputs to both sides.

import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Witness } from "../../compare/change/place.js";
import type { SideName } from "../../compare/side.js";
import { WitnessLog } from "../../languages/javascript/change/witness-log.js";
import type { WatchedFile } from "../../languages/javascript/protocol.js";
import type { ProbeSpec } from "../../manifest/schema.js";
import { runJobs } from "../../process/pool.js";
import type { Sides } from "../target.js";
import type { Answer } from "./answer.js";
import { needsSide } from "./in-side.js";
import type { Input } from "./inputs.js";
import { linesIn } from "./lcov-lines.js";
import { answerOf, type CommandSide, type Invocation } from "./side.js";

export interface BothAnswers {
  input: Input;
  old: Answer;
  now: Answer;
}

/** How much longer a program may take while it is measured. */
const COVERAGE_SLOWDOWN = 5;

export class Pair {
  /** In seconds. */
  timeout: number;
  readonly #folder: string;
  readonly #masks: Invocation["masks"];

  constructor(
    readonly sides: Sides,
    readonly runners: { old: CommandSide; now: CommandSide },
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

  async try(inputs: readonly Input[], timeout = this.timeout): Promise<BothAnswers[]> {
    const all = inputs.map((input): Partial<BothAnswers> => ({ input }));
    await this.#runAll(
      inputs.flatMap((input, at) => {
        const invocation = { ...this.#place(input, at), timeout };
        return (["old", "now"] as const).map((side) => async () => {
          Object.assign(all[at] ?? {}, { [side]: await answerOf(this.runners[side], invocation) });
        });
      }),
    );
    return all as BothAnswers[];
  }

  async onNewSide(inputs: readonly Input[]): Promise<Answer[]> {
    const answers: Answer[] = [];
    await this.#runAll(
      inputs.map((input, at) => async () => {
        answers[at] = await answerOf(this.runners.now, { ...this.#place(input, at), timeout: this.timeout });
      }),
    );
    return answers;
  }

  /** Runs the new side with coverage on. `read` gets, in order, the folder of each input that ended and left data. */
  async cover(inputs: readonly Input[], read: (input: Input, folder: string) => Promise<void>): Promise<void> {
    const { now } = this.runners;
    const timeout = Math.min(this.spec.timeout, COVERAGE_SLOWDOWN * this.timeout);
    const runs = inputs.map((input) => ({ input, coverage: now.runner.scratch.freshFolder(), isBroken: true }));
    await this.#runAll(
      runs.map((run, at) => async () => {
        const invocation = { ...this.#place(run.input, at), timeout, coverage: run.coverage };
        run.isBroken = (await answerOf(now, invocation)).isBroken;
      }),
    );
    for (const { input, coverage, isBroken } of runs) {
      if (!isBroken && readdirSync(coverage).length > 0) await read(input, coverage);
      now.runner.scratch.discard(coverage);
    }
  }

  /** What these inputs meet on one side: JavaScript by its counters, and other languages by their LCOV. */
  async witness(name: SideName, watched: readonly WatchedFile[], inputs: readonly Input[]): Promise<Witness[]> {
    const key = name === "old" ? "old" : "now";
    const [tree, side] = [this.sides[key], this.runners[key]];
    const timeout = Math.min(this.spec.timeout, COVERAGE_SLOWDOWN * this.timeout);
    const seen = { name, ...(needsSide(this.spec) ? tree.side.seen : { top: tree.top, root: tree.root }) };
    const witnessed = new Set<Witness>();
    // The other side repeats its inputs meanwhile.
    const folder = join(tree.folder, "repeated");
    for (const [at, input] of inputs.entries()) {
      const coverage = side.runner.scratch.freshFolder();
      const log = new WitnessLog(seen, watched, join(coverage, "witnesses"));
      const { env, ...invocation } = this.#place(input, at, folder);
      const variables = log.variables({ ...tree.environment, ...this.spec.env });
      const { isBroken } = await answerOf(side, { ...invocation, env: { ...env, ...variables }, timeout, coverage });
      for (const witness of isBroken ? [] : [...log.read(), ...linesIn(coverage, tree.side, seen.root)])
        witnessed.add(witness);
      side.runner.scratch.discard(coverage);
    }
    return [...witnessed];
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

  async #runAll(tasks: readonly (() => Promise<void>)[]): Promise<void> {
    const jobs = tasks.map((task) => ({ alone: this.spec.serial, resources: [], run: () => task().then(() => true) }));
    await runJobs(jobs, this.jobs).finally(() => rmSync(this.#folder, { recursive: true, force: true }));
  }

  #place({ text, file, combination }: Input, at: number, parent = this.#folder): Omit<Invocation, "timeout"> {
    const { spec } = this;
    const folder = join(parent, String(at).padStart(3, "0"));
    const common = { spec, cases: folder, stdin: this.#stdin, masks: [[folder, "<cases>"] as const, ...this.#masks] };
    if (file === undefined) return { ...common, env: { ...combination, VISE_LINE: text } };
    const path = join(folder, basename(file));
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, text);
    if (spec.each === undefined) return { ...common, env: { ...combination }, stdin: path };
    return { ...common, env: { ...combination, VISE_CASE: path } };
  }
}
