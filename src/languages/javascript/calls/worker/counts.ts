// What V8 counts in the worker, for `vise coverage`.

import type { Profiler } from "node:inspector";
import { Session } from "node:inspector/promises";
import type { CountedScript } from "../protocol.js";

/** jiti runs what it has compiled inside a function. */
const WRAPPED = /^(\((?:async )?function \(exports, require, module, [\w, ]*jitiImport[\w, ]*\) \{ )(.*)\n\}\);$/s;

export class Counter {
  readonly #session = new Session();
  /** For each script whose text has been taken, the length of what was put before it. */
  readonly #shifts = new Map<string, number>();

  static async start(): Promise<Counter> {
    const counter = new Counter();
    const session = counter.#session;
    session.connect();
    // The debugger is only for the scripts' text. It stays on, since turning it off makes V8 forget all branches.
    await session.post("Debugger.enable");
    await session.post("Debugger.setSkipAllPauses", { skip: true });
    await session.post("Profiler.enable");
    await session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
    return counter;
  }

  /** What has run since it was last asked. */
  async take(): Promise<CountedScript[]> {
    const { result } = await this.#session.post("Profiler.takePreciseCoverage");
    const own = result.filter(({ url }) => /^(file:|\/)/.test(url) && !url.includes("/node_modules/"));
    return Promise.all(own.map((counts) => this.#unwrapped(counts)));
  }

  async #unwrapped(counts: Profiler.ScriptCoverage): Promise<CountedScript> {
    const text = this.#shifts.has(counts.scriptId) ? undefined : await this.#textOf(counts.scriptId);
    const shift = this.#shifts.get(counts.scriptId) ?? 0;
    for (const range of counts.functions.flatMap(({ ranges }) => ranges)) {
      range.startOffset -= shift;
      range.endOffset -= shift;
    }
    return { counts, text };
  }

  async #textOf(scriptId: string): Promise<string> {
    const { scriptSource } = await this.#session.post("Debugger.getScriptSource", { scriptId });
    const [, head = "", text = scriptSource] = WRAPPED.exec(scriptSource) ?? [];
    this.#shifts.set(scriptId, head.length);
    return text;
  }
}
