import { mkdtempSync, writeFileSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { Session } from "node:inspector/promises";
import { join } from "node:path";
import querystring from "node:querystring";
import { coverageVariables } from "../src/coverage/instrument.js";
import { STRETCH_FILE, STRETCH_FOLDER, type Stretch } from "../src/probes/vitest/protocol.js";
import { hashOf, hexOf } from "../src/util/hash.js";
import { sourceMapComment, unwrapModule } from "./vitest-internals.js";

/** Leaves what V8 counted in each stretch of a worker's run, for `vise coverage`. See protocol.ts. */
export class Tracer {
  readonly #session = new Session();
  readonly #texts = new Map<string, { textFile: string; shift: number }>();
  readonly #ownOptions = process.env.NODE_OPTIONS ?? "";
  #folder = "";

  private constructor(readonly inbox: string) {}

  static async start(inbox: string): Promise<Tracer> {
    const tracer = new Tracer(inbox);
    const session = tracer.#session;
    session.connect();
    // The debugger is only for the scripts' text. It stays on, since turning it off makes V8 forget all branches.
    await session.post("Debugger.enable");
    await session.post("Debugger.setSkipAllPauses", { skip: true });
    await session.post("Profiler.enable");
    await session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
    tracer.#begin();
    return tracer;
  }

  /** Ends a stretch and begins the next. One that nobody is credited with is dropped. */
  async cut(credit: Omit<Stretch, "scripts"> | undefined): Promise<void> {
    const { result } = await this.#session.post("Profiler.takePreciseCoverage");
    if (credit) {
      const own = result.filter(({ url }) => /^(file:|\/)/.test(url) && !url.includes("/node_modules/"));
      const stretch: Stretch = { ...credit, scripts: await Promise.all(own.map((script) => this.#unwrapped(script))) };
      writeFileSync(join(this.#folder, STRETCH_FILE), JSON.stringify(stretch));
    }
    this.#begin();
  }

  #begin(): void {
    this.#folder = mkdtempSync(join(this.inbox, STRETCH_FOLDER));
    const variables = coverageVariables(this.#folder);
    Object.assign(process.env, variables, { NODE_OPTIONS: `${variables.NODE_OPTIONS} ${this.#ownOptions}` });
  }

  async #unwrapped(script: Profiler.ScriptCoverage): Promise<Stretch["scripts"][number]> {
    const { textFile, shift } = this.#texts.get(script.scriptId) ?? (await this.#saveText(script));
    for (const range of script.functions.flatMap(({ ranges }) => ranges)) {
      range.startOffset -= shift;
      range.endOffset -= shift;
    }
    return { counts: script, textFile };
  }

  async #saveText({ scriptId, url }: Profiler.ScriptCoverage): Promise<{ textFile: string; shift: number }> {
    const { scriptSource } = await this.#session.post("Debugger.getScriptSource", { scriptId });
    const { text: code, shift } = unwrapModule(scriptSource);
    const text = shift > 0 ? code + sourceMapComment(moduleIdOf(url)) : code;
    const saved = { textFile: join(this.inbox, `script-${hexOf(hashOf(text))}`), shift };
    writeFileSync(saved.textFile, text);
    this.#texts.set(scriptId, saved);
    return saved;
  }
}

/** The inspector turns a script's name into a URL. */
function moduleIdOf(url: string): string {
  return url.startsWith("file:") ? querystring.unescape(url.slice("file://".length)) : url;
}
