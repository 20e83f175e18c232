// Preloaded into each Node process of a probe under `vise coverage`. By itself, Node writes nothing when a signal ends it.

import { rmSync, writeFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

const SIGNALS = ["SIGTERM", "SIGINT", "SIGHUP"] as const;

function flushOnSignals(marker: string): void {
  const settle = (): void => rmSync(marker, { force: true });
  writeFileSync(marker, "");
  process.on("exit", settle);
  for (const signal of SIGNALS) {
    // First in line and gone afterwards, so that the program's own handlers find what they would without it.
    process.prependListener(signal, function flush() {
      (require("node:v8") as typeof import("node:v8")).takeCoverage();
      settle();
      process.off(signal, flush);
      if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
    });
  }
}

try {
  // While the marker is there, this process has counts that it has not written. See instrument.ts.
  if (isMainThread && process.env.VISE_COVERAGE)
    flushOnSignals(`${process.env.VISE_COVERAGE}/unwritten.${process.pid}`);
} catch {
  // A process that may not write there must still do its work.
}
