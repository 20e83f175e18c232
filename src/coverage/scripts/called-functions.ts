import { MIB, readBounded } from "../../util/files.js";
import { append } from "../../util/lists.js";
import { type Callee, moduleNameOf } from "../outline/callees.js";
import { type Exits, exitsOf } from "../outline/exits.js";
import { programIfValid, visitsOf } from "../outline/syntax.js";
import type { CountAt, CountedExits } from "./exit-counter.js";
import type { Script } from "./script.js";
import { countsByOffset, rangesOf } from "./site-offsets.js";

const SIZE_LIMIT = 4 * MIB;

/** A function that ran. V8 and the parser agree on where one ends, but not always on where it starts. */
interface Called {
  script: Script;
  end: number;
}

/** Finds the functions that a call may have reached in any of the project's scripts. It goes by their names. */
export class CalledFunctions {
  /** By a script's key, and then by the offset at which the function ends. A script is parsed when a call leads to it. */
  readonly #exits = new Map<string, Map<number, Exits[]>>();

  /** The scripts are those that ran together, one for each key. */
  among(scripts: readonly Script[]): (callee: Callee) => CountedExits[] {
    const [byName, byModule] = [new Map<string, Called[]>(), new Map<string | undefined, Called[]>()];
    for (const script of scripts) {
      const module = moduleNameOf(script.path);
      for (const { functionName, ranges } of script.counts.functions) {
        if (!ranges[0]?.count) continue;
        const called = { script, end: ranges[0].endOffset };
        // Such as `module.exports.parse`.
        append(byName, functionName.slice(functionName.lastIndexOf(".") + 1), called);
        append(byModule, module, called);
      }
    }
    const counters = new Map<Script, CountAt>();
    const counterOf = (script: Script): CountAt => {
      const counter = counters.get(script) ?? positionCounter(script);
      counters.set(script, counter);
      return counter;
    };
    return ({ name, module }) => {
      const inModule = byModule.get(module) ?? [];
      const named = byName.get(name) ?? [];
      const isKnownByName = inModule.length === 0 || named.some(({ script }) => moduleNameOf(script.path) === module);
      return (isKnownByName ? named : inModule).flatMap(({ script, end }) =>
        (this.#exitsIn(script).get(end) ?? []).map((exits): CountedExits => [exits, counterOf(script)]),
      );
    };
  }

  #exitsIn(script: Script): Map<number, Exits[]> {
    let byEnd = this.#exits.get(script.key);
    if (byEnd) return byEnd;
    byEnd = new Map();
    const program = programIfValid(script.text ? "compiled.js" : script.path, textOf(script));
    for (const [{ end }, exits] of program ? exitsOf(visitsOf(program)).ofFunctions : [])
      append(byEnd, end ?? 0, exits);
    this.#exits.set(script.key, byEnd);
    return byEnd;
  }
}

function positionCounter({ counts }: Script): CountAt {
  const countAt = countsByOffset(rangesOf(counts));
  return (at) => (at ? countAt(at.index) : 0);
}

/** Empty for a script that is gone, or too large to parse. */
function textOf({ path, text }: Script): string {
  try {
    const whole = text?.() ?? readBounded(path, SIZE_LIMIT)?.toString() ?? "";
    return whole.length > SIZE_LIMIT ? "" : whole;
  } catch {
    return "";
  }
}
