import { type Script, scriptWithText } from "../../coverage/scripts/script.js";
import type { CountedScript } from "../../languages/javascript/calls/protocol.js";
import type { CoverageRequest } from "../../run/plan.js";
import { hashOf } from "../../util/hash.js";
import type { CallProbe } from "./declare.js";

/** Credits the calls of one file with what their worker counts. */
export class CallCredits {
  /** The calls to which the next counts belong. */
  running: readonly CallProbe[] = [];
  readonly #texts = new Map<string, { key: string; text: string }>();

  constructor(
    readonly collector: CoverageRequest["collector"],
    readonly calls: readonly CallProbe[],
  ) {}

  readonly add = (counted: CountedScript[], isLoading: boolean): void => {
    const scripts = counted.map((script) => this.#scriptOf(script));
    const probes = (isLoading ? this.calls : this.running).map(({ id }) => id);
    this.collector.addScripts(scripts, { probes, depth: isLoading ? "loaded" : "executed" });
  };

  #scriptOf({ counts, text: sent }: CountedScript): Script {
    if (sent !== undefined) this.#texts.set(counts.scriptId, { key: `${counts.url} ${hashOf(sent)}`, text: sent });
    const { key = counts.url, text = "" } = this.#texts.get(counts.scriptId) ?? {};
    return scriptWithText(counts, key, () => text);
  }
}
