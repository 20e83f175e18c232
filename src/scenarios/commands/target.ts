import type { Witness } from "../../compare/change/place.js";
import type { SideName } from "../../compare/side.js";
import type { WatchedFile } from "../../languages/javascript/protocol.js";
import { clip, countOf } from "../../text/phrases.js";
import { evenSample } from "../../util/lists.js";
import type { Finding, Target } from "../target.js";
import type { Aim } from "./aim.js";
import { agree, faultOf, shapeOf, symptomOf, writeAnswer } from "./answer.js";
import { type Input, isUsable, readInput, saveInput, writeInput } from "./inputs.js";
import type { Pair, Trial } from "./pair.js";
import { shrinkText } from "./shrink-text.js";
import type { CaseVarier } from "./vary-case.js";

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

/** One probe of vise.toml, whose file or line is varied. */
export class CommandTarget implements Target {
  readonly name: string;
  compared = 0;
  readonly #corpus: Input[];
  /** The examples that have not run yet. */
  #untried: Input[] = [];
  /** Some of the compared inputs, those that did something new first. */
  readonly #compared: Input[] = [];
  readonly #shapes = new Set<string>();
  /** The shortest input for each symptom. */
  readonly #suspects = new Map<string, Trial>();
  readonly #brokeOld: Trial[] = [];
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
    this.#corpus = [...examples];
  }

  /** A probe that misses the change leaves most of the time to those that reach it. */
  get batchSize(): number {
    return this.aim.isAstray && this.aim.coverage.isAnyReached ? BATCH / 4 : BATCH;
  }

  async start(remembered: readonly string[]): Promise<boolean> {
    const { pair, examples } = this;
    const began = performance.now();
    const first = evenSample(examples, FIRST_EXAMPLES);
    const trials = await pair.try(first);
    const obstacle = await this.#obstacle(trials);
    if (obstacle) {
      this.skip(obstacle);
      return false;
    }
    const seconds = (performance.now() - began) / 1000 / first.length;
    pair.timeout = Math.min(pair.spec.timeout, Math.max(LEAST_SECONDS, 10 * seconds));
    const kept = remembered.flatMap((written) => readInput(written, pair.spec, examples) ?? []).filter(isUsable);
    const { promising, rest } = await this.#judge([...(await pair.try(kept)), ...trials]);
    await this.aim.measure([...promising, ...rest]);
    this.#untried = examples.filter((example) => !first.includes(example));
    return true;
  }

  async search(count: number): Promise<void> {
    const { aim } = this;
    // One of the other examples may reach what the first ones did not.
    const share = aim.isOpen ? Math.ceil(count / (aim.coverage.isAnyReached ? BATCH : 2)) : 0;
    const examples = this.#untried.splice(0, share);
    const varied = Array.from({ length: count - examples.length }, () => this.#next());
    const { promising, rest } = await this.#judge(await this.pair.try([...examples, ...varied]), examples);
    await aim.sample(promising, rest);
  }

  async finish(isLate: () => boolean): ReturnType<Target["finish"]> {
    const confirmed = new Map<string, Trial>();
    for (const suspect of [...this.#suspects.values()].sort((a, b) => a.input.text.length - b.input.text.length)) {
      const shrunk = await this.#shrink(suspect, isLate);
      if (confirmed.has(symptomOf(shrunk.old, shrunk.now))) continue;
      let trial: Trial | undefined;
      for (const each of new Set([shrunk, suspect]))
        trial ??= (await this.#comesAgain(each, CONFIRMATIONS)) ? each : undefined;
      if (trial) confirmed.set(symptomOf(trial.old, trial.now), trial);
      else this.#drop();
    }
    const findings = [...confirmed.values()].map(
      ({ input, old, now }): Finding => ({
        probe: this.pair.spec.id,
        input: writeInput(input),
        old: writeAnswer(old),
        new: writeAnswer(now),
        isInContract: true,
      }),
    );
    if (findings.length === 0) await this.aim.catchUp(isLate);
    return { findings, notes: this.#notes() };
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
  async #obstacle(trials: readonly Trial[]): Promise<string | undefined> {
    if (trials.every(({ old }) => old.isBroken || /^exit 12[67]$/.test(old.ending)))
      return "its command does not run on the old side; name a commit where it does with --since REF";
    if (trials.every(({ old }) => CANNOT_WRITE.test(old.outputs.get("stderr") ?? "")))
      return "its command writes outside its scratch folders; make it write in VISE_TMP or VISE_OUT";
    const [first] = trials;
    if (
      first &&
      this.pair.spec.each !== undefined &&
      (await this.pair.inPlace(first.input)).ending !== first.now.ending
    )
      return "its command ends differently on a copy of a case; make it read only the file that VISE_CASE names";
    return undefined;
  }

  #next(): Input {
    const { random } = this.varier;
    const known = (): Input => random.pickAmong(this.examples, this.#corpus);
    for (;;) {
      const parent = this.aim.pick(random) ?? known();
      const input = { ...parent, text: this.varier.vary(parent.text, () => known().text) };
      if (input.text !== parent.text && isUsable(input)) return input;
    }
  }

  /** Gives the inputs that can be measured. Promising are the `examples`, and those that did something new. */
  async #judge(
    trials: readonly Trial[],
    examples: readonly Input[] = [],
  ): Promise<{ promising: Input[]; rest: Input[] }> {
    const [promising, rest]: [Input[], Input[]] = [[], []];
    for (const trial of trials) {
      const { input, old, now } = trial;
      if (old.isBroken) {
        this.#brokeOld.push(trial);
        continue;
      }
      this.compared++;
      const unsteady = this.#unsteady;
      const isNew = agree(old, now) ? this.#learn(trial) : await this.#suspect(trial);
      if (this.#unsteady > unsteady) continue;
      if (!now.isBroken && isNew) this.#compared.unshift(input);
      else if (!now.isBroken && this.#compared.length < FIRST_EXAMPLES) this.#compared.push(input);
      if (!now.isBroken) (isNew || examples.includes(input) ? promising : rest).push(input);
    }
    return { promising, rest };
  }

  /** Keeps an input whose answer has a new shape, and says whether it did. */
  #learn({ input, now }: Trial): boolean {
    if (this.#shapes.has(shapeOf(now))) return false;
    this.#shapes.add(shapeOf(now));
    this.#corpus.push(input);
    return true;
  }

  /** Keeps an input that is the shortest for its symptom, and says whether it did. */
  async #suspect(trial: Trial): Promise<boolean> {
    const symptom = symptomOf(trial.old, trial.now);
    const rival = this.#suspects.get(symptom);
    if (rival && rival.input.text.length <= trial.input.text.length) return false;
    const isSteady = await this.#comesAgain(trial, 1);
    if (isSteady) this.#suspects.set(symptom, trial);
    else this.#drop();
    return isSteady;
  }

  #drop(): void {
    this.compared--;
    this.#unsteady++;
  }

  async #comesAgain({ input, old, now }: Trial, times: number): Promise<boolean> {
    const { pair } = this;
    // What seemed to hang may only have been slow.
    const again = await (now.ending === "hangs"
      ? pair.try([input], times > 1 ? Math.min(pair.spec.timeout, 3 * pair.timeout) : pair.timeout)
      : pair.try(Array.from({ length: times }, () => input)));
    return again.every((each) => agree(each.old, old) && agree(each.now, now));
  }

  async #shrink(suspect: Trial, isLate: () => boolean): Promise<Trial> {
    const fault = faultOf(suspect.old, suspect.now);
    let best = suspect;
    let tries = suspect.now.ending === "hangs" ? TRIES_ON_A_HANG : SHRINKING_TRIES;
    const holds = async (text: string): Promise<boolean> => {
      tries--;
      const [trial] = await this.pair.try([{ ...suspect.input, text }].filter(isUsable));
      if (!trial || trial.old.isBroken || agree(trial.old, trial.now) || faultOf(trial.old, trial.now) !== fault)
        return false;
      best = trial;
      return true;
    };
    await shrinkText(suspect.input.text, holds, () => tries <= 0 || isLate());
    return best;
  }

  #notes(): string[] {
    const { id } = this.pair.spec;
    const [broken] = this.#brokeOld;
    const notes = [
      this.#unsteady > 0 &&
        `dropped ${countOf(this.#unsteady, "input")} on which a side disagreed with itself; a scrub rule may help`,
      broken &&
        `the old side hung or crashed on ${countOf(this.#brokeOld.length, "input")}, such as ${clip(writeInput(broken.input), 200)}`,
    ];
    return notes.flatMap((note) => (note ? `${id}: ${note}` : []));
  }
}
