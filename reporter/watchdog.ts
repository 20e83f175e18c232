import type { ReportedHookContext, Reporter, TestModule } from "vitest/node";
import { testsIn } from "./task-tree.js";
import { taskOf } from "./vitest-internals.js";

const GRACE_MS = 5000;
const LOADING_MS = 120_000;
const A_DAY_MS = 86_400_000;

/**
 * Vitest's timeouts are timers inside the worker, so they cannot end an endless loop. This notices a silence that is
 * longer than any of them.
 */
export class Watchdog implements Reporter {
  readonly stalled: Promise<void>;
  #giveUp = (): void => {};
  #timer: NodeJS.Timeout | undefined;
  #longestTimeout = 0;
  readonly #running = new Map<string, "loading" | "testing">();

  constructor() {
    this.stalled = new Promise((resolve) => {
      this.#giveUp = resolve;
    });
  }

  onTestRunStart(): void {
    this.onTaskUpdate();
  }

  onTestModuleQueued({ id }: TestModule): void {
    this.#running.set(id, "loading");
    this.onTaskUpdate();
  }

  onTestModuleCollected(module: TestModule): void {
    this.#running.set(module.id, "testing");
    const tests = testsIn(taskOf(module));
    const longest = tests.reduce((most, { timeout }) => Math.max(most, timeout || A_DAY_MS), 0);
    this.#longestTimeout = Math.max(this.#longestTimeout, longest + module.project.config.hookTimeout);
    this.onTaskUpdate();
  }

  /** A hook may have a timeout of its own, which Vitest does not tell. */
  onHookStart({ name, entity }: ReportedHookContext): void {
    if (name.endsWith("All")) this.#running.set(`hook of ${entity.id}`, "loading");
    this.onTaskUpdate();
  }

  onHookEnd({ entity }: ReportedHookContext): void {
    this.#running.delete(`hook of ${entity.id}`);
  }

  onTestModuleEnd({ id }: TestModule): void {
    this.#running.delete(id);
    this.onTaskUpdate();
  }

  onTaskUpdate(): void {
    const states = new Set(this.#running.values());
    const loading = states.has("loading") || states.size === 0;
    const patience = Math.max(this.#longestTimeout + GRACE_MS, loading ? LOADING_MS : 0);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#giveUp, Math.min(patience, A_DAY_MS));
  }
}
