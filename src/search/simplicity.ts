// The one order of simplicity.

import type { Trial } from "./trial.js";

/** An input's steps or edits, each as text. Two inputs are the same if these are. */
export type PartsOf<Input> = (input: Input) => readonly string[];

/** First come those in contract, then those with fewer parts, then the shorter. The alphabet settles the rest. */
export function bySimplicity<Input>(partsOf: PartsOf<Input>): (a: Trial<Input>, b: Trial<Input>) => number {
  const measures = new WeakMap<Trial<Input>, [count: number, text: string]>();
  const measure = (trial: Trial<Input>): [number, string] => {
    if (!measures.has(trial)) {
      const parts = partsOf(trial.input);
      measures.set(trial, [parts.length, keyOf(parts)]);
    }
    return measures.get(trial) as [number, string];
  };
  return (a, b) => {
    const [[countA, textA], [countB, textB]] = [measure(a), measure(b)];
    return (
      Number(a.isOutOfContract ?? false) - Number(b.isOutOfContract ?? false) ||
      countA - countB ||
      textA.length - textB.length ||
      Number(textA > textB) - Number(textA < textB)
    );
  };
}

export function keyOf(parts: readonly string[]): string {
  return parts.length === 1 ? (parts[0] as string) : parts.join("\0");
}
