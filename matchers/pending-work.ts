import { createHook } from "node:async_hooks";
import { performance } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";

/** Fake timers replace the module's own. */
const sleep = setTimeout;

const LONGEST_WAIT_MS = 1000;
const POLL_MS = 2;
const FILE_OPERATION = /^(FSReq|CloseReq)/;
const OTHER_WORK = /^(Timeout|Immediate|ZLIB|WORKER|(PROCESS|PIPE|TCP)WRAP|\w+REQUEST|(GET\w+REQ|QUERY)WRAP)$/;

/** Node has no public way to ask whether a piece of work is over, so these are its own fields. */
interface Resource {
  hasRef?(): boolean | undefined;
  _destroyed?: boolean;
  _idleTimeout?: number;
  /** The chunk that zlib is working on. */
  buffer?: unknown;
  /** A request without one of these is synchronous. */
  ondone?: unknown;
  oncomplete?: unknown;
}

interface Work<Owner> {
  resource: Resource;
  owner: Owner;
  due: number;
  wasCalledBack: boolean;
}

/** The timers, processes and requests that have been started, and by whom. Vitest ends a worker where Node would wait. */
export class PendingWork<Owner> {
  readonly #work = new Map<number, Work<Owner>>();
  readonly #hook;
  /** It is called for every promise too, so it is off until there is work other than timers, which tell their own end. */
  readonly #callbackHook = createHook({
    after: (id) => {
      const work = this.#work.get(id);
      if (work) work.wasCalledBack = true;
    },
  });
  #pruneAt = 1000;

  constructor(currentOwner: (isTimer: boolean) => Owner | undefined) {
    this.#hook = createHook({
      init: (id, type, _trigger, resource: Resource) => {
        if (type === "PROMISE" || !OTHER_WORK.test(type)) return;
        const isTimer = type === "Timeout" || type === "Immediate";
        const owner = currentOwner(isTimer);
        if (!owner) return;
        if (!isTimer) this.#callbackHook.enable();
        this.#add(id, resource, owner);
      },
    }).enable();
  }

  /** Waits for the work of these owners, but for timers that are not due soon, and for file operations. */
  async finish(matters: (owner: Owner) => boolean): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    const isBusy = (): boolean =>
      process.getActiveResourcesInfo().some((type) => FILE_OPERATION.test(type)) ||
      [...this.#work.values()].some((work) => isUnderWay(work) && work.due < deadline && matters(work.owner));
    // Node reports a rejection only once the event loop turns.
    do await sleep(POLL_MS);
    while (performance.now() < deadline && isBusy());
  }

  stop(): void {
    this.#hook.disable();
    this.#callbackHook.disable();
  }

  #add(id: number, resource: Resource, owner: Owner): void {
    if (this.#work.size > this.#pruneAt) {
      for (const [old, work] of this.#work) {
        if (work.resource._destroyed || (work.wasCalledBack && !isUnderWay(work))) this.#work.delete(old);
      }
      this.#pruneAt += this.#work.size;
    }
    this.#work.set(id, {
      resource,
      owner,
      due: performance.now() + (resource._idleTimeout ?? 0),
      wasCalledBack: false,
    });
  }
}

function isUnderWay({ resource, wasCalledBack }: Work<unknown>): boolean {
  if (resource.hasRef) return !resource._destroyed && resource.hasRef() === true;
  return Boolean(resource.buffer || (!wasCalledBack && (resource.ondone || resource.oncomplete)));
}
