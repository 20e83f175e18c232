import type { Collector } from "../coverage/collector.js";
import { type Script, scriptWithText } from "../coverage/scripts/script.js";
import { hashOf } from "../util/hash.js";
import type { CountedScript } from "./protocol.js";

/** Credits the calls of one file with what their worker counts. */
export class CallCredits {
  /** The probe that is running. */
  running = "";
  readonly #texts = new Map<string, { key: string; text: string }>();

  constructor(
    readonly collector: Collector,
    readonly probes: readonly string[],
  ) {}

  readonly add = (counted: CountedScript[], isLoading: boolean): void => {
    const scripts = counted.map((script) => this.#scriptOf(script));
    if (isLoading) this.collector.addScripts(scripts, { probes: this.probes, depth: "loaded" });
    else this.collector.addScripts(scripts, { probes: [this.running], depth: "executed" });
  };

  #scriptOf({ counts, text: sent }: CountedScript): Script {
    if (sent !== undefined) this.#texts.set(counts.scriptId, { key: `${counts.url} ${hashOf(sent)}`, text: sent });
    const { key = counts.url, text = "" } = this.#texts.get(counts.scriptId) ?? {};
    return scriptWithText(counts, key, () => text);
  }
}
