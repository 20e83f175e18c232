// How the search divides its inputs. The weights of the single edits lie beside those edits.

/** Where the next input's parent comes from. A source with no parent passes its turn. */
export const PARENT_SOURCES = [
  // Only changed code can differ. Each changed place gets an equal share, so a rare one is not crowded out.
  { source: "changed", weight: 5 },
  // New ground tends to lie next to more of it.
  { source: "latest", weight: 1 },
  // A change to data, such as a pattern or a table, shows in code that has not changed.
  { source: "any", weight: 2 },
  // A function with one example would otherwise vanish beside one with hundreds.
  { source: "family", weight: 2 },
] as const;

/** A cheap parent gives more inputs in the same time, but a costly one often reaches further. */
export function weightOfParent({ promise, cost }: { promise: number; cost: number }): number {
  return promise / Math.sqrt(cost);
}

/** How many edits make one input. Most mistakes are one edit away, and each further edit is likelier to make no sense. */
export const EDIT_COUNTS = {
  test: [1, 1, 1, 1, 2, 2, 3],
  // A call costs so little that a wasted one hardly matters.
  call: [1, 1, 1, 2, 2, 3, 5],
  command: [1, 1, 1, 1, 2, 2, 3],
};

/** The share of inputs, from 0 to 1, that each way of editing takes while it applies. */
export const SHARES = {
  // Of calls. The empty values that people forget most are tried in every place, and not left to chance.
  emptied: 0.15,
  // Of a call's texts. What the changed code treats apart is soon tried, and the rest of the program needs the others.
  hintedText: 0.12,
  // The same for a text under a key that the changed lines name.
  hintedNamedText: 0.5,
  // An object's faults lie as much in its methods as in making it.
  sequence: 0.5,
  // Capture waits with values of other types, since a branch is better shown by an input that the examples allow.
  otherTypeInCapture: 0.04,
  // Of commands. A slow one gets few inputs, so the likeliest come early: a limit that is off by one.
  wordOfChangedLength: 0.5,
  // A command reports no comparisons, so the numbers in its source stand in for them.
  towardNumber: 0.4,
};

/** A value is far likelier to reach the mistake if the changed lines name it, or at least their functions do. */
export const NAMED_BY_CHANGE = { line: 10, function: 3, none: 1 };

/** Against any other call, for one on which the old code fails in the engine's words. Most of its edits fail too. */
export const PROMISE_OF_MISFIT = 0.1;

/** Calls on objects cost several plain ones each. They get their full turns once this share of the examples are such calls. */
export const ON_OBJECTS = { ofExamples: 0.2, leastShare: 0.1 };

/** A result of this many characters costs about as much to write down as the rest of a call does. */
export const RESULT_SIZES = { ordinary: 500, leastShare: 0.01 };
