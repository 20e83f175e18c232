import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Failure, forOperator, Refusal, repairable } from "../../../model/failure.js";
import { CURRENT_RULES } from "../../../model/rules.js";
import { workerCommand } from "./confinement.js";
import { ownFilesOf, unexportedOf } from "./entry-points.js";
import type { Expression } from "./expression.js";
import type { CallResult, CountedScript, Loaded, LoadReason, Problem, Tracing, WorkerSetup } from "./protocol.js";
import type { TracedFile } from "./trace/sites.js";
import { WorkerProcess } from "./worker-process.js";

export interface HostOptions extends Omit<WorkerSetup, "ownFiles" | "isCounted" | "rules"> {
  /** The current ones by default. */
  rules?: WorkerSetup["rules"];
  env: Readonly<Record<string, string>>;
  /** Seconds for each call, and for loading the imports. */
  timeout: number;
  loadTimeout: number;
  /** Adds bubblewrap, where it starts. */
  bubblewrap?: boolean;
  /** More arguments for bubblewrap. */
  mounts?: readonly string[];
  /** Is given what V8 counted while the imports loaded, and in each call. */
  onCounted?: ((scripts: CountedScript[], isLoading: boolean) => void) | undefined;
  /** Aborting kills the worker, and whatever waits for it rejects. */
  signal?: AbortSignal | undefined;
  /** While this says so, no call is answered. Whoever makes it say so calls `cutOff` too. */
  isCutOff?: () => boolean;
}

export interface RunCallsOptions {
  tracing?: Tracing | undefined;
  /** Has the worker answer many calls at once. That is quicker, unless one hangs or crashes. */
  isHurried?: boolean;
  /** Leaves the calls after one that has ended its worker unanswered, since each such call costs seconds. */
  stopsEarly?: boolean;
  timeout?: number;
}

/** The scope's imports or helpers did not load. */
export class LoadFailure extends Refusal {
  /** `from` is the import that failed, where that is known. There is no `reason` if a helper or the serializers did. */
  constructor(
    failure: Failure,
    readonly reason?: LoadReason,
    readonly from?: string,
  ) {
    super("@calls", failure);
  }
}

const CUT_OFF: CallResult = { problem: { kind: "cut-off", cause: "its time ran out", remedy: "give it more --time" } };

/** Runs calls in a worker, and replaces the worker when a call has ended it. It must be closed, and serves one caller at a time. */
export class CallHost {
  /** The instrumented files that have loaded, by their key. */
  readonly traced = new Map<number, TracedFile>();
  /** The calls' TMPDIR. */
  readonly tmp: string;
  #worker: WorkerProcess | undefined;
  #loading: Promise<Loaded> | undefined;
  #isAnswering = false;
  readonly #abort = (): void => this.restart();

  constructor(readonly options: HostOptions) {
    this.tmp = join(options.folder, "tmp");
    mkdirSync(this.tmp, { recursive: true });
    options.signal?.addEventListener("abort", this.#abort);
  }

  /** Starts a worker, unless one is running. It rejects with a `LoadFailure`. */
  load(): Promise<Loaded> {
    this.#loading ??= this.#start();
    return this.#loading;
  }

  /** One result for each call, in order. */
  async run(calls: readonly Expression[], options: RunCallsOptions = {}): Promise<CallResult[]> {
    const { tracing, timeout = this.options.timeout } = options;
    const results: CallResult[] = [];
    let isCareful = !options.isHurried;
    while (results.length < calls.length) {
      if (this.options.isCutOff?.()) return [...results, ...calls.slice(results.length).map(() => CUT_OFF)];
      await this.load();
      this.#isAnswering = true;
      this.#worker?.send({ calls: calls.slice(results.length), isCareful, tracing });
      while (results.length < calls.length) {
        const message = await this.#next(timeout);
        if ("results" in message) for (const result of message.results) results.push(result);
        if (!("problem" in message)) continue;
        // In a hurry, any of the unanswered calls may be the cause.
        const isKnown = !this.options.isCutOff?.() && (isCareful || results.length === calls.length - 1);
        if (isKnown) results.push(message);
        this.restart();
        if (isKnown && options.stopsEarly) return results;
        isCareful = true;
        break;
      }
    }
    return results;
  }

  /** Ends the call that is running. A worker that is loading is left to finish, or it would seem not to load. */
  cutOff(): void {
    if (this.#isAnswering) this.restart();
  }

  /** The next call gets a fresh process. */
  restart(): void {
    this.#isAnswering = false;
    this.#worker?.kill();
    this.#loading = undefined;
  }

  close(): void {
    this.restart();
    this.options.signal?.removeEventListener("abort", this.#abort);
  }

  async #start(): Promise<Loaded> {
    const { env, timeout: _, loadTimeout, bubblewrap, mounts, onCounted, signal, ...rest } = this.options;
    signal?.throwIfAborted();
    const { root, scope, loadsBy, rules = CURRENT_RULES } = rest;
    const { file, bindings } = scope;
    const cannotImport = (from: string, cause: string, remedy: string, reason: LoadReason): LoadFailure =>
      new LoadFailure(repairable(`${file} cannot import "${from}": ${cause}`, remedy), reason, from);
    const [unexported] = unexportedOf(root, scope, loadsBy);
    if (unexported !== undefined)
      throw cannotImport(unexported, '"exports" in package.json does not offer it', "add it there", "broken");
    const ownFiles = [...ownFilesOf(root, scope, loadsBy)];
    const setup = { ...rest, rules, isCounted: onCounted !== undefined, ownFiles };
    const variables = { ...env, TMPDIR: this.tmp, VISE_TMP: this.tmp };
    this.#worker = new WorkerProcess(workerCommand(setup, { bubblewrap, mounts, env }), root, variables);
    this.#worker.send(setup);
    const message = await this.#next(loadTimeout);
    if ("loaded" in message) return message.loaded;
    this.#worker.kill();
    if ("loadError" in message) {
      const { from, cause, remedy, reason } = message.loadError;
      if (from === undefined) throw new LoadFailure(forOperator(`${file}: ${cause}`, remedy));
      throw cannotImport(from, cause, remedy, reason);
    }
    const { cause, remedy } = (message as { problem: Problem }).problem;
    const imports = [...new Set(bindings.map(({ from }) => `"${from}"`))].join(" or ");
    throw new LoadFailure(repairable(`${file} cannot import ${imports}: ${cause}`, remedy), "broken");
  }

  async #next(seconds: number): ReturnType<WorkerProcess["next"]> {
    for (;;) {
      const message = await (this.#worker as WorkerProcess).next(seconds);
      this.options.signal?.throwIfAborted();
      if ("traced" in message) for (const file of message.traced) this.traced.set(file.key, file);
      else if ("counted" in message) this.options.onCounted?.(message.counted, message.isLoading);
      else return message;
    }
  }
}
