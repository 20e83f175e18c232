// Edits to what a test does: a step is dropped, repeated or moved, or another is added.

import type { Edit } from "../../../scenarios/tests/variation.js";
import { WEIGHTS, type WeightedEdits } from "../../../scenarios/tests/weights.js";
import { wordsOf } from "../../../search/value-hints.js";
import { clip } from "../../../text/phrases.js";
import type { Step } from "../helper.js";
import { appended, cut, replaced, SHOWN, type VariedTest } from "./inputs.js";

export function stepEdits({ text, test, peers, seen, hints }: VariedTest): WeightedEdits[] {
  const steps = test.steps.filter(({ acts }) => acts);
  const nearness = ({ code }: Step): number =>
    wordsOf(code).some((word) => hints.names.has(word)) ? WEIGHTS.callOfChanged : 1;
  const shown = ({ code }: Step): string => `\`${clip(code, 2 * SHOWN)}\``;
  const own = steps.flatMap((step, at): WeightedEdits[] => {
    const next = steps[at + 1];
    const again = next ?? test.steps.at(-1) ?? step;
    const edits: [number, Edit | false][] = [
      [WEIGHTS.repeatedStep, { ...appended(text, step, cut(text, step)), told: `${shown(step)} twice` }],
      [
        WEIGHTS.repeatedStep,
        again !== step && {
          ...appended(text, again, cut(text, step)),
          told: `${shown(step)} again after line ${again.line}`,
        },
      ],
      [
        WEIGHTS.droppedStep,
        step.writes.length === 0 && !step.isAssertion && { ...replaced(text, step, "pass"), told: `no ${shown(step)}` },
      ],
      [
        WEIGHTS.swappedSteps,
        next !== undefined &&
          !step.writes.some((name) => next.reads.includes(name)) && {
            ...{ start: step.start, end: next.end, told: `lines ${step.line} and ${next.line} swapped` },
            text: cut(text, next) + text.slice(step.end, next.start) + cut(text, step),
          },
      ],
    ];
    return edits.flatMap(([weight, edit]) => (edit ? { weight: weight * nearness(step), draw: () => edit } : []));
  });

  // What the other tests do to an object of the same name is a sensible thing to do to this one.
  const held = new Set([...Object.keys(seen.parameters), ...test.steps.flatMap(({ writes }) => writes)]);
  const borrowed = peers.flatMap((peer) => {
    const local = new Set(peer.steps.flatMap(({ writes }) => writes));
    const fits = ({ acts, reads, writes }: Step): boolean =>
      acts &&
      writes.length === 0 &&
      reads.some((name) => held.has(name)) &&
      reads.every((name) => held.has(name) || !local.has(name));
    return peer === test ? [] : peer.steps.filter((step) => fits(step) && !cut(text, step).includes("\n"));
  });
  const added = borrowed.map(
    (step): WeightedEdits => ({
      weight: (WEIGHTS.addedSteps * nearness(step)) / borrowed.length,
      draw: (random) => {
        const first = test.steps.findLastIndex(({ writes }) => writes.some((name) => step.reads.includes(name)));
        const after = random.pick(test.steps.slice(Math.max(0, first)));
        return { ...appended(text, after, cut(text, step)), told: `${shown(step)} after line ${after.line}` };
      },
    }),
  );
  return [...own, ...added];
}
