const LATE_MS = 250;

/** In milliseconds. `performance` would load ten of Node's modules on the gate's path. */
const now = (): number => process.uptime() * 1000;

/**
 * Calls `expire` after `ms`, unless cancelled. A timer that fires late means that vise itself was suspended or
 * blocked. That is not the probe's doing, so it gets a moment more.
 */
export function deadline(ms: number, expire: () => void): () => void {
  const due = now() + ms;
  let cancelled = false;
  let cancelNext: (() => void) | undefined;
  const timer = setTimeout(() => {
    if (now() - due > LATE_MS) cancelNext = deadline(Math.min(ms, 1000), expire);
    // Timers run before input is read, and the answer may be waiting there.
    else setImmediate(() => cancelled || expire());
  }, ms);
  return () => {
    cancelled = true;
    clearTimeout(timer);
    cancelNext?.();
  };
}
