// The worker's side of tracing: it has files instrumented as they load, and turns the counters into features.

import Module, { register } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { builtFile } from "../../../../util/build-info.js";
import { isWordedByEngine } from "../engine-errors.js";
import type { CallResult, Tracing, WorkerSetup } from "../protocol.js";
import { counters, counts, run, startRun, touched } from "./counters.js";
import { COUNTERS } from "./instrument.js";
import { type Registration, rewriter, SITES_PER_THREAD } from "./rewriter.js";
import { featureOf, OUTCOMES, SITE_KINDS, type TracedFile } from "./sites.js";

type Observe = () => Promise<CallResult>;
type Load = (url: string, context: unknown) => { format?: string; source?: unknown };
type LoadHook = (url: string, context: unknown, nextLoad: Load) => ReturnType<Load>;

/** A decision that has never changed a result is inverted this often at first, and then on one call in so many. */
const EAGER_TRIES = 40;
const LATER_ONE_IN = 24;
const MOST_INVERSIONS = 300;
const CONDITION = SITE_KINDS.indexOf("condition");

/** A slot that only failing calls have reached is new again for a sound one. */
const markOf = (isSound: boolean): number => (isSound ? 2 : 1);

export class Tracer {
  readonly rewrite: (source: string, path: string) => string;
  readonly #channel = new MessageChannel();
  /** By site: its first feature, its kind's place in `SITE_KINDS`, and its hash. */
  readonly #features = new Float64Array(2 * SITES_PER_THREAD);
  readonly #kinds = new Uint8Array(2 * SITES_PER_THREAD);
  readonly #hashes = new Int32Array(2 * SITES_PER_THREAD);
  /** By slot: whether it has been reported, whether its negative has, and how often that could have been tried. */
  readonly #reached = new Uint8Array(counts.length);
  readonly #decisive = new Uint8Array(counts.length);
  readonly #chances = new Uint32Array(counts.length);
  #newFiles: TracedFile[] = [];
  #wanted: { list: readonly number[]; set: ReadonlySet<number> } = { list: [], set: new Set() };

  constructor({ top, trace }: WorkerSetup) {
    const reach = { top, packages: trace?.packages ?? [] };
    const rewrite = rewriter(reach, 0, (registration) => this.#add(registration));
    this.rewrite = rewrite;
    Object.defineProperty(globalThis, COUNTERS, { value: counters });

    const port = this.#channel.port2;
    const { registerHooks } = Module as { registerHooks?: (hooks: { load: LoadHook }) => void };
    const load: LoadHook = (url, context, nextLoad) => {
      const loaded = nextLoad(url, context);
      if (loaded.format !== "module" || !url.startsWith("file:")) return loaded;
      return { ...loaded, source: rewrite(String(loaded.source), fileURLToPath(url)) };
    };
    if (registerHooks) registerHooks({ load });
    else register(pathToFileURL(builtFile("calls/hooks.js")), { data: { reach, port }, transferList: [port] });
    // Every version of Node compiles CommonJS here. An ES module that is required may have been through the hook.
    const compile = Reflect.get(Module.prototype, "_compile");
    Reflect.set(
      Module.prototype,
      "_compile",
      function (this: Module, source: string, path: string, ...rest: unknown[]) {
        return compile.call(this, source.includes(`${COUNTERS}.`) ? source : rewrite(source, path), path, ...rest);
      },
    );
  }

  takeNewFiles(): TracedFile[] {
    this.#hearFromThread();
    return this.#newFiles.splice(0);
  }

  featuresSoFar(): number[] {
    return this.#slotsOfRun().map((slot) => this.#featureAt(slot));
  }

  async trace(observe: Observe, tracing: Tracing | undefined): Promise<CallResult> {
    startRun(tracing?.steps ?? Infinity);
    const result = await observe();
    if (!tracing) return result;
    const { report, inverts, needsAll } = tracing;
    if (Array.isArray(report) && report.length === 0) return result;
    if (report === "new" && !inverts) result.path = this.#pathOfRun();
    const isSound = result.text !== undefined && !isWordedByEngine(result.text);
    // Nearly every call of a search ends here.
    if (report === "new" && !inverts && !this.#hasNewSlot(isSound)) return result;
    const [slots, steps] = [this.#slotsOfRun(), run.steps];
    const wanted = Array.isArray(report) ? this.#setOf(report) : undefined;
    const isNovel = report === "new" && this.#markReached(slots, isSound);
    const all = report !== "new" || isNovel ? slots.map((slot) => this.#featureAt(slot)) : [];
    const features = wanted ? all.filter((feature) => wanted.has(feature)) : all;

    const isHopeless = needsAll && [...(wanted ?? [])].some((feature) => !all.includes(Math.abs(feature)));
    const isDue = (slot: number): boolean => wanted?.has(-this.#featureAt(slot)) ?? this.#isDue(slot, isNovel);
    const due =
      inverts && isSound && !isHopeless ? slots.filter((slot) => this.#isInvertible(slot) && isDue(slot)) : [];
    for (const slot of due.slice(0, MOST_INVERSIONS)) {
      startRun(10_000 + 20 * steps, slot);
      if ((await observe()).text !== result.text) {
        features.push(-this.#featureAt(slot));
        if (!wanted) this.#decisive[slot] = 1;
      } else if (needsAll) break;
    }
    if (features.length === 0) return result;
    if (report !== "new" || result.problem) return { ...result, features, steps };
    startRun(tracing.steps, undefined, true);
    await observe();
    return { ...result, features, steps, operands: [...(run.operands?.values() ?? [])] };
  }

  /** The calls of a batch share one list, which may be long. */
  #setOf(report: readonly number[]): ReadonlySet<number> {
    if (this.#wanted.list !== report) this.#wanted = { list: report, set: new Set(report) };
    return this.#wanted.set;
  }

  #pathOfRun(): number {
    let sum = 0;
    for (let at = 0; at < run.touched; at++) {
      const slot = touched[at] as number;
      sum = (sum + Math.imul(this.#hashes[slot >> 3] as number, 1 + 2 * (slot % OUTCOMES))) | 0;
    }
    return sum;
  }

  #hasNewSlot(isSound: boolean): boolean {
    const mark = markOf(isSound);
    const reached = this.#reached;
    for (let at = 0; at < run.touched; at++) {
      const slot = touched[at] as number;
      if ((reached[slot] as number) < mark || (reached[this.#repeatSlot(slot)] as number) < mark) return true;
    }
    return false;
  }

  /** Says whether any slot is new. */
  #markReached(slots: readonly number[], isSound: boolean): boolean {
    const novel = slots.filter((slot) => (this.#reached[slot] as number) < markOf(isSound));
    for (const slot of novel) this.#reached[slot] = markOf(isSound);
    return novel.length > 0;
  }

  #slotsOfRun(): number[] {
    const own = touched.subarray(0, run.touched);
    const slots = [...own];
    for (const slot of own) {
      if (this.#features[slot >> 3] === 0) this.#hearFromThread();
      if (this.#repeatSlot(slot) !== slot) slots.push(this.#repeatSlot(slot));
    }
    return slots;
  }

  /** For a statement that ran several times, the slot that says about how often. Any other slot is its own. */
  #repeatSlot(slot: number): number {
    const times = counts[slot] as number;
    if (times < 2 || this.#kinds[slot >> 3] === CONDITION) return slot;
    return slot + (times < 4 ? times - 1 : times < 16 ? 3 : 4);
  }

  #isInvertible(slot: number): boolean {
    const kind = SITE_KINDS[this.#kinds[slot >> 3] as number];
    return kind === "condition" || ((kind === "effect" || kind === "replacement") && slot % OUTCOMES === 0);
  }

  #isDue(slot: number, isNovel: boolean): boolean {
    if (this.#decisive[slot]) return false;
    const chances = (this.#chances[slot] as number) + 1;
    this.#chances[slot] = chances;
    return isNovel || chances <= EAGER_TRIES || chances % LATER_ONE_IN === 0;
  }

  #featureAt(slot: number): number {
    return (this.#features[slot >> 3] as number) + (slot % OUTCOMES);
  }

  #hearFromThread(): void {
    for (
      let heard = receiveMessageOnPort(this.#channel.port1);
      heard;
      heard = receiveMessageOnPort(this.#channel.port1)
    ) {
      this.#add(heard.message);
    }
  }

  #add([file, first, hashes]: Registration): void {
    this.#hashes.set(hashes, first);
    file.sites.forEach(([kind], site) => {
      this.#features[first + site] = featureOf(file.key, site, 0);
      this.#kinds[first + site] = SITE_KINDS.indexOf(kind);
    });
    this.#newFiles.push(file);
  }
}
