// A probe's command as a scenario of the search. Its file or its line is varied.

import type { Witness } from "../../compare/change/place.js";
import type { SideName } from "../../compare/side.js";
import type { WatchedFile } from "../../languages/javascript/protocol.js";
import { type Deadline, Search, type Searchable } from "../../search/search.js";
import type { Candidate } from "../../search/shrink.js";
import { simplerTexts } from "../../search/simpler.js";
import type { Reach, Trial } from "../../search/trial.js";
import { clip, countOf } from "../../text/phrases.js";
import { evenSample } from "../../util/lists.js";
import type { Finding, Found, Target } from "../target.js";
import type { Aim } from "./aim.js";
import { agree, gravityOf, growthOf, shapeOf, symptomOf, writeAnswer } from "./answer.js";
import { type Input, isUsable, readInput, saveInput, writeInput } from "./inputs.js";
import type { BothAnswers, Pair } from "./pair.js";
import type { CaseVarier } from "./vary-case.js";

interface CommandTrial extends Trial<Input> {
  /** A suspect has them. */
  answers?: BothAnswers;
}

const FIRST_EXAMPLES = 16;
/** The same for any number of jobs, or the result would depend on the machine. */
const BATCH = 8;
const SHRINKING_TRIES = 200;
/** Each try that still hangs takes the whole time limit. */
const TRIES_ON_A_HANG = 8;
const CONFIRMATIONS = 4;
const MOST_REPEATED = 32;
const LEAST_SECONDS = 2;
const CANNOT_WRITE = /read-only file system/i;

export class CommandTarget implements Target, Searchable<CommandTrial> {
  readonly name: string;
  readonly search: Search<CommandTrial>;
  compared = 0;
  /** The examples that have not run yet. */
  #untried: Input[] = [];
  /** Some of the compared inputs, those that did something new first. */
  readonly #compared: Input[] = [];
  readonly #shapes = new Set<string>();
  readonly #brokeOld: Input[] = [];
  #unsteady = 0;

  /** `skip` hears why the probe cannot be fuzzed, if `start` finds that out. */
  constructor(
    readonly pair: Pair,
    readonly examples: readonly Input[],
    readonly varier: CaseVarier,
    readonly aim: Aim,
    readonly skip: (reason: string) => void,
  ) {
    this.name = `command:${pair.spec.id}`;
    this.search = new Search(this, varier.random);
  }

  async start(remembered: readonly string[]): Promise<boolean> {
    const { pair, examples } = this;
    const began = performance.now();
    const first = evenSample(examples, FIRST_EXAMPLES);
    const answers = await pair.try(first);
    const obstacle = await this.#obstacle(answers);
    if (obstacle) {
      this.skip(obstacle);
      return false;
    }
    const seconds = (performance.now() - began) / 1000 / first.length;
    pair.timeout = Math.min(pair.spec.timeout, Math.max(LEAST_SECONDS, 10 * seconds));
    const kept = remembered.flatMap((written) => readInput(written, pair.spec, examples) ?? []).filter(isUsable);
    const unmeasured = examples.map((input) => ({ input, symptoms: [], reach: reachOf(input, [], []) }));
    this.search.learn(unmeasured, { areExamples: true });
    const { trials, promising, rest } = await this.#judge([...(await pair.try(kept)), ...answers]);
    this.search.learn(withLines(trials, await this.aim.measure([...promising, ...rest])));
    this.#untried = examples.filter((example) => !first.includes(example));
    return true;
  }

  partsOf(input: Input): string[] {
    return [writeInput(input)];
  }

  edit({ input }: CommandTrial): Input | undefined {
    const otherText = (): string => this.search.pool.pick(this.varier.random).input.text;
    const edited = { ...input, text: this.varier.vary(input.text, otherText) };
    return isUsable(edited) ? edited : undefined;
  }

  /** A probe that misses the change leaves most of the time to those that reach it. */
  hasRoom({ length }: readonly Input[]): boolean {
    return length < (this.aim.isAstray && this.aim.coverage.isAnyReached ? BATCH / 4 : BATCH);
  }

  async run(batch: readonly Input[]): Promise<CommandTrial[]> {
    const { aim } = this;
    // One of the other examples may reach what the first ones did not.
    const share = aim.isOpen ? Math.ceil(batch.length / (aim.coverage.isAnyReached ? BATCH : 1)) : 0;
    const examples = this.#untried.splice(0, share);
    const { trials, promising, rest } = await this.#judge(await this.pair.try([...examples, ...batch]), examples);
    return withLines(trials, await aim.sample(promising, rest));
  }

  *simpler(input: Input): Generator<Input> {
    for (const text of simplerTexts(input.text)) if (isUsable({ ...input, text })) yield { ...input, text };
  }

  /** One at a time, since each answer costs two processes. */
  effortFor({ answers }: CommandTrial): { rounds: number; atOnce: number } {
    return { rounds: answers?.now.ending === "hangs" ? TRIES_ON_A_HANG : SHRINKING_TRIES, atOnce: 1 };
  }

  async retry(candidates: readonly Candidate<CommandTrial>[]): Promise<CommandTrial[]> {
    return (await this.pair.try(candidates.map(({ input }) => input))).map(trialOf);
  }

  async confirm(suspects: readonly CommandTrial[]): Promise<(CommandTrial | undefined)[]> {
    const confirmed = [];
    for (const suspect of suspects)
      confirmed.push((await this.#comesAgain(suspect.answers as BothAnswers, CONFIRMATIONS)) ? suspect : undefined);
    return confirmed;
  }

  async finish(deadline: Deadline): ReturnType<Target["finish"]> {
    const { findings, unconfirmed } = await this.search.conclude(deadline);
    this.compared -= unconfirmed;
    this.#unsteady += unconfirmed;
    if (findings.length === 0) await this.aim.catchUp(deadline.isNear);
    const inputs = new Map(findings.map(({ input, answers }) => [this.#findingOf(answers as BothAnswers), input]));
    const repeat: Found["repeat"] = async (some) =>
      (await this.pair.onNewSide(some.map((each) => inputs.get(each) as Input))).map(writeAnswer);
    return { findings: [...inputs.keys()], notes: this.#notes(), repeat };
  }

  witness(side: SideName, watched: readonly WatchedFile[]): Promise<Witness[]> {
    return this.pair.witness(
      side,
      watched,
      [...new Set([...this.aim.representatives, ...this.#compared])].slice(0, MOST_REPEATED),
    );
  }

  save(inputs: readonly string[], root: string): string[] {
    const { spec } = this.pair;
    const read = inputs.flatMap((written) => readInput(written, spec, this.examples) ?? []);
    return [...new Set(read.map((input) => saveInput(root, spec, input)))];
  }

  /** Two sides that fail alike for want of something would seem to agree. */
  async #obstacle(answers: readonly BothAnswers[]): Promise<string | undefined> {
    if (answers.every(({ old }) => old.isBroken || /^exit 12[67]$/.test(old.ending)))
      return "its command does not run on the old side; name a commit where it does with --since REF";
    if (answers.every(({ old }) => CANNOT_WRITE.test(old.outputs.get("stderr") ?? "")))
      return "its command writes outside its scratch folders; make it write in VISE_TMP or VISE_OUT";
    const [first] = answers;
    if (
      first &&
      this.pair.spec.each !== undefined &&
      (await this.pair.inPlace(first.input)).ending !== first.now.ending
    )
      return "its command ends differently on a copy of a case; make it read only the file that VISE_CASE names";
    return undefined;
  }

  /** Also gives the inputs that can be measured. Promising are the `examples`, and those that did something new. */
  async #judge(
    all: readonly BothAnswers[],
    examples: readonly Input[] = [],
  ): Promise<{ trials: CommandTrial[]; promising: Input[]; rest: Input[] }> {
    const [trials, promising, rest]: [CommandTrial[], Input[], Input[]] = [[], [], []];
    for (const answers of all) {
      const { input, old, now } = answers;
      if (old.isBroken) {
        this.#brokeOld.push(input);
        continue;
      }
      const trial = trialOf(answers);
      const isSuspect = this.search.suspects.wants(trial);
      if (isSuspect && !(await this.#comesAgain(answers, 1))) {
        this.#unsteady++;
        continue;
      }
      this.compared++;
      // At once, so that the rest of the batch need not be run again for the same symptom.
      this.search.suspects.add(trial);
      if (now.isBroken) continue;
      const shapes = agree(old, now) && !this.#shapes.has(shapeOf(now)) ? [shapeOf(now)] : [];
      for (const shape of shapes) this.#shapes.add(shape);
      const isNew = isSuspect || shapes.length > 0;
      if (isNew) this.#compared.unshift(input);
      else if (this.#compared.length < FIRST_EXAMPLES) this.#compared.push(input);
      (isNew || examples.includes(input) ? promising : rest).push(input);
      trials.push({ input, symptoms: [], reach: reachOf(input, shapes, []) });
    }
    return { trials, promising, rest };
  }

  async #comesAgain({ input, old, now }: BothAnswers, times: number): Promise<boolean> {
    const { pair } = this;
    // What seemed to hang may only have been slow.
    const again = await (now.ending === "hangs"
      ? pair.try([input], times > 1 ? Math.min(pair.spec.timeout, 3 * pair.timeout) : pair.timeout)
      : pair.try(Array.from({ length: times }, () => input)));
    return again.every((each) => agree(each.old, old) && agree(each.now, now));
  }

  #findingOf({ input, old, now }: BothAnswers): Finding {
    const texts = { input: writeInput(input), old: writeAnswer(old), new: writeAnswer(now) };
    return { probe: this.pair.spec.id, ...texts, isInContract: true, gravity: gravityOf(old, now) };
  }

  #notes(): string[] {
    const { id } = this.pair.spec;
    const [broken] = this.#brokeOld;
    const notes = [
      this.#unsteady > 0 &&
        `dropped ${countOf(this.#unsteady, "input")} on which a side disagreed with itself; a scrub rule may help`,
      broken &&
        `the old side hung or crashed on ${countOf(this.#brokeOld.length, "input")}, such as ${clip(writeInput(broken), 200)}`,
    ];
    return notes.flatMap((note) => (note ? `${id}: ${note}` : []));
  }
}

function trialOf(answers: BothAnswers): CommandTrial {
  const { input, old, now } = answers;
  if (old.isBroken || agree(old, now)) return { input, symptoms: [] };
  return { input, answers, symptoms: [symptomOf(old, now)], path: [growthOf(old, now)] };
}

/** Starting the program costs more than any input does. */
function reachOf({ file = "" }: Input, shapes: Reach["features"], lines: readonly string[]): Reach {
  return { features: [...shapes, ...lines], changed: lines, family: file, promise: 1, cost: 1 };
}

function withLines(trials: readonly CommandTrial[], lines: ReadonlyMap<Input, string[]>): CommandTrial[] {
  return trials.map(({ input, symptoms, reach }) => ({
    ...{ input, symptoms },
    reach: reachOf(input, reach?.features ?? [], lines.get(input) ?? []),
  }));
}
