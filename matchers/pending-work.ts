import { createHook } from "node:async_hooks";
import { performance } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";

/** Fake timers replace the module's own. */
const sleep = setTimeout;

const LONGEST_WAIT_MS = 1000;
const POLL_MS = 2;
const FILE_OPERATION = /^(FSReq|CloseReq)/;

/** Node has no public way to ask whether a timer is over, how long it is, or whether it repeats. */
interface Timer {
  _destroyed: boolean;
  _idleTimeout?: number;
  _repeat?: number | null;
  hasRef(): boolean;
}

/** The timers that have been started, and by whom. Vitest ends a worker without them, where Node would wait. */
export class PendingWork<Owner> {
  readonly #timers = new Map<Timer, { owner: Owner; due: number }>();
  readonly #hook;
  #pruneAt = 1000;

  constructor(currentOwner: () => Owner | undefined) {
    this.#hook = createHook({
      init: (_id, type, _trigger, resource) => {
        const owner = type === "Timeout" || type === "Immediate" ? currentOwner() : undefined;
        if (owner) this.#add(resource as Timer, owner);
      },
    }).enable();
  }

  /** Waits for the timers of these owners that are due soon, for one tick of their intervals, and for file operations. */
  async finish(matters: (owner: Owner) => boolean): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    const isBusy = (now: number): boolean =>
      process.getActiveResourcesInfo().some((type) => FILE_OPERATION.test(type)) ||
      [...this.#timers].some(([timer, { owner, due }]) => {
        const hasFired = timer._destroyed || (timer._repeat && due + POLL_MS < now);
        return !hasFired && timer.hasRef() && due < deadline && matters(owner);
      });
    // Node reports a rejection only once the event loop turns.
    do await sleep(POLL_MS);
    while (performance.now() < deadline && isBusy(performance.now()));
    this.#hook.disable();
  }

  #add(timer: Timer, owner: Owner): void {
    if (this.#timers.size > this.#pruneAt) {
      for (const old of this.#timers.keys()) if (old._destroyed) this.#timers.delete(old);
      this.#pruneAt += this.#timers.size;
    }
    this.#timers.set(timer, { owner, due: performance.now() + (timer._idleTimeout ?? 0) });
  }
}
