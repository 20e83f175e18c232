import type {
  Reporter,
  SerializedError,
  TestCase,
  TestModule,
  TestRunEndReason,
  TestSpecification,
  Vitest,
} from "vitest/node";
import type { WorkerRequest } from "../matchers/task-notes.js";
import type { RunLifecycle } from "./lifecycle.js";

export interface ReporterOptions {
  /** Where to write the JSON reply, from Vitest's root. */
  outputFile?: string | undefined;
}

/** The hooks that only the stand-in for Vitest's default reporter needs. */
const PASSED_ON = [
  ...["onUserConsoleLog", "onTaskUpdate", "onCoverage", "onTestRemoved", "onServerRestart", "onProcessTimeout"],
  ...["onWatcherStart", "onWatcherRerun", "onTestModuleQueued", "onTestModuleStart"],
  ...["onTestSuiteReady", "onTestSuiteResult", "onTestCaseReady", "onTestCaseResult"],
  ...["onTestCaseAnnotate", "onHookStart", "onHookEnd", "onBrowserInit"],
];

const judging = new WeakSet<object>();

/** `vitest run --reporter=vise`. Workers load this file too, so it loads the engine only once Vitest starts it. */
export class ViseReporter implements Reporter {
  readonly #options: ReporterOptions;
  #lifecycle: RunLifecycle | undefined;
  #display: Reporter | undefined;
  #watching = false;

  constructor(options: ReporterOptions = {}) {
    this.#options = options;
    for (const hook of PASSED_ON) {
      Reflect.set(this, hook, (...args: unknown[]) =>
        Reflect.get(this.#display ?? {}, hook)?.apply(this.#display, args),
      );
    }
  }

  async onInit(vitest: Vitest): Promise<void> {
    // Named twice, it would wait for its own run lock.
    if (judging.has(vitest.config)) return;
    judging.add(vitest.config);
    const [{ defaultDisplay }, { RunLifecycle }] = await Promise.all([
      import("./display.js"),
      import("./lifecycle.js"),
    ]);
    this.#watching = vitest.config.watch;
    const attaching = RunLifecycle.attach(vitest, this.#options.outputFile ?? outputFileOf(vitest));
    [this.#lifecycle, this.#display] = await Promise.all([attaching, defaultDisplay(vitest)]);
    await this.#display?.onInit?.(vitest);
  }

  async onTestRunStart(specifications: readonly TestSpecification[]): Promise<void> {
    await this.#lifecycle?.start(specifications);
    await this.#display?.onTestRunStart?.(specifications);
  }

  async onTestModuleCollected(module: TestModule): Promise<void> {
    this.#lifecycle?.collect(module);
    await this.#display?.onTestModuleCollected?.(module);
  }

  async onTestModuleEnd(module: TestModule): Promise<void> {
    await this.#display?.onTestModuleEnd?.(module);
    await this.#lifecycle?.finish(module);
  }

  async onTestCaseArtifactRecord(test: TestCase, artifact: { type: string }): Promise<void> {
    if (artifact.type.startsWith("vise:"))
      await this.#lifecycle?.answer(artifact as WorkerRequest, test.module.moduleId);
  }

  async onTestRunEnd(
    modules: readonly TestModule[],
    errors: readonly SerializedError[],
    reason: TestRunEndReason,
  ): Promise<void> {
    await this.#lifecycle?.end();
    await this.#display?.onTestRunEnd?.(modules, errors, reason);
    if (this.#watching) this.#lifecycle?.printClosingLines();
  }
}

/** `--outputFile.vise=FILE`, as for Vitest's own reporters. */
function outputFileOf({ config: { outputFile } }: Vitest): string | undefined {
  return typeof outputFile === "object" ? outputFile.vise : undefined;
}
