// Which of a variation's differences are probably noise. Only running it again can tell, so these merely come last.

import type { ChangedPart } from "../../compare/changed-parts.js";
import { compareTraces, type Difference } from "../../compare/differences.js";
import { looksLikeNoise } from "../../compare/noisy-text.js";
import { printValue } from "../../compare/print-value.js";
import type { Both } from "../../compare/side.js";
import type { Trace } from "../../compare/trace.js";
import { evenSample } from "../../util/lists.js";

const MOST_READ = 100;

export class LikelyNoise {
  #places = new Set<string>();

  /** `agreeing` are the traces of tests that were found to agree, so whatever differs in them is noise. */
  constructor(agreeing: readonly Both<Trace | undefined>[]) {
    const unequal = agreeing.flatMap(({ old, new: now }) =>
      old && now && old.digest !== now.digest ? { old: [old], new: [now] } : [],
    );
    const differences = evenSample(unequal, MOST_READ).flatMap((traces) => compareTraces(traces).differences);
    this.#places = new Set(placesIn(this.without(differences)));
  }

  without(differences: readonly Difference[]): Difference[] {
    const isTelling = (difference: Difference, part: ChangedPart): boolean =>
      !this.#places.has(placeOf(difference, part)) &&
      !looksLikeNoise(printValue(part.old ?? null), printValue(part.new ?? null));
    return differences
      .map((each) => ({ ...each, parts: each.parts.filter((part) => isTelling(each, part)) }))
      .filter(({ parts }) => parts.length > 0);
  }
}

/** An observation's name is left out, since an edit changes it. */
export function placesIn(differences: readonly Difference[]): string[] {
  return [...new Set(differences.flatMap((each) => each.parts.map((part) => placeOf(each, part))))].sort();
}

function placeOf({ boundary }: Difference, { path }: ChangedPart): string {
  return `${boundary} ${path}`;
}
