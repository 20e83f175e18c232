import { createHook } from "node:async_hooks";
import { performance } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";

/** Fake timers replace the module's own. */
const sleep = setTimeout;

export const LONGEST_WAIT_MS = 5000;
/** For work that nothing is blamed for, such as a connection that an import keeps open. */
const SHORT_WAIT_MS = 1000;
const POLL_MS = 2;
/** A timer that keeps setting itself again is fired early only so often. */
const MOST_TURNS = 20;
/** Timers whose ends lie closer together than this part of their delay are fired in one go. */
const SAME_MOMENT = 0.01;
const FILE_OPERATION = /^(FSReq|CloseReq)/;
const OTHER_WORK = /^(Timeout|Immediate|ZLIB|WORKER|(PROCESS|PIPE|TCP)WRAP|\w+REQUEST|(GET\w+REQ|QUERY)WRAP)$/;
const PHRASES: Record<string, string> = {
  Timeout: "a timer",
  Immediate: "a timer",
  PROCESSWRAP: "a process",
  PIPEWRAP: "a pipe",
  TCPWRAP: "a connection",
  WORKER: "a worker",
};

/** Node has no public way to ask whether a piece of work is over, so these are its own fields. */
interface Resource {
  hasRef?(): boolean | undefined;
  refresh?(): void;
  _destroyed?: boolean;
  _idleTimeout?: number;
  fd?: number;
  /** The chunk that zlib is working on. */
  buffer?: unknown;
  /** A request without one of these is synchronous. */
  ondone?: unknown;
  oncomplete?: unknown;
}

interface Work<Owner> {
  type: string;
  resource: Resource;
  owner: Owner;
  /** On the clock that skips ahead. */
  due: number;
  /** How many timers were fired early on the way to it. */
  turns: number;
  wasCalledBack: boolean;
}

/** Work that must end, work that is given a chance to, and work that is of no concern. */
export type Concern = "required" | "optional" | "none";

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
  #skipped = 0;
  #turns = 0;
  #isPolling = false;

  constructor(currentOwner: (isTimer: boolean) => Owner | undefined) {
    this.#hook = createHook({
      init: (id, type, _trigger, resource: Resource) => {
        if (type === "PROMISE" || this.#isPolling || !OTHER_WORK.test(type)) return;
        const isTimer = type === "Timeout" || type === "Immediate";
        const owner = currentOwner(isTimer);
        if (!owner) return;
        if (!isTimer) this.#callbackHook.enable();
        this.#add(id, type, resource, owner);
      },
    }).enable();
  }

  /**
   * Runs the work to its end, and names what is left of that which was required. While only timers are pending, they
   * fire in their order without the wait, so that a delay of an hour hides no more than one of a second.
   */
  async finish(concernOf: (owner: Owner) => Concern): Promise<Map<Owner, string>> {
    let start = performance.now();
    for (;;) {
      // Node reports a rejection only once the event loop turns.
      await this.#poll();
      const waited = performance.now() - start;
      const open = [...this.#work.values()].filter((work) => {
        const concern = isUnderWay(work) ? concernOf(work.owner) : "none";
        if (concern !== "optional") return concern === "required";
        return work.type === "Timeout" ? work.turns < MOST_TURNS : waited < SHORT_WAIT_MS;
      });
      const usesFiles = process.getActiveResourcesInfo().some((type) => FILE_OPERATION.test(type));
      if (waited > LONGEST_WAIT_MS || (open.length === 0 && !usesFiles)) {
        const left = open.filter(({ owner }) => concernOf(owner) === "required");
        return new Map(left.toReversed().map(({ owner, type }) => [owner, PHRASES[type] ?? "a request"]));
      }
      const timers = open.filter(({ type }) => type === "Timeout").sort((a, b) => a.due - b.due);
      // A timer may be the limit on other work, which gets its time first.
      const isIdle = !usesFiles && timers.length === open.length;
      // However many timers the probes have left, each is one step nearer to the end.
      if (isIdle && timers[0]?.turns === 0) start = performance.now();
      if (isIdle) this.#fireFirstOf(timers);
    }
  }

  stop(): void {
    this.#hook.disable();
    this.#callbackHook.disable();
  }

  #poll(): Promise<void> {
    this.#isPolling = true;
    const pause = sleep(POLL_MS);
    this.#isPolling = false;
    return pause;
  }

  #fireFirstOf(timers: readonly Work<Owner>[]): void {
    const [first] = timers;
    if (!first || first.turns >= MOST_TURNS) return;
    const moment = first.due + (first.resource._idleTimeout ?? 0) * SAME_MOMENT;
    this.#skipped = Math.max(this.#skipped, first.due - performance.now());
    this.#turns = first.turns + 1;
    for (const timer of timers.filter(({ due }) => due <= moment)) {
      const { resource } = timer;
      const delay = resource._idleTimeout;
      resource._idleTimeout = 1;
      resource.refresh?.();
      resource._idleTimeout = delay;
      timer.due += delay ?? 0;
      timer.turns++;
    }
  }

  #add(id: number, type: string, resource: Resource, owner: Owner): void {
    if (this.#work.size > this.#pruneAt) {
      for (const [old, work] of this.#work) {
        if (work.resource._destroyed || (work.wasCalledBack && !isUnderWay(work))) this.#work.delete(old);
      }
      this.#pruneAt += this.#work.size;
    }
    const due = performance.now() + this.#skipped + (resource._idleTimeout ?? 0);
    this.#work.set(id, { type, resource, owner, due, turns: this.#turns, wasCalledBack: false });
  }
}

function isUnderWay({ type, resource, wasCalledBack }: Work<unknown>): boolean {
  if (!resource.hasRef) return Boolean(resource.buffer || (!wasCalledBack && (resource.ondone || resource.oncomplete)));
  if (resource._destroyed || resource.hasRef() !== true) return false;
  // Node opens the standard streams on first use, and they stay open.
  return type !== "PIPEWRAP" || ![0, 1, 2].includes(resource.fd ?? -1);
}
