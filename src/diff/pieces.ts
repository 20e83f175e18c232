import { type Alignment, align, type Change } from "./sequences.js";

/** Comparisons beyond the linear ones. Lines are aligned once for an output, and words once for each changed line. */
const SPARE_STEPS = { lines: 50_000_000, withinLine: 100_000 };

export const WORD = /[\p{L}\p{N}\p{M}_\u200c\u200d]+|.(?:\p{M}|\u200d)*/gsu;

/** A text in lines or words. It holds only their offsets, since an output may have millions. */
export class Pieces {
  readonly #ends: Uint32Array;

  constructor(
    readonly text: string,
    endOf: (start: number) => number,
  ) {
    let count = 0;
    for (let at = 0; at < text.length; at = endOf(at)) count++;
    this.#ends = new Uint32Array(count);
    for (let index = 0; index < count; index++) this.#ends[index] = endOf(this.offset(index));
  }

  get length(): number {
    return this.#ends.length;
  }

  offset(index: number): number {
    return index <= 0 ? 0 : (this.#ends[index - 1] ?? this.text.length);
  }

  /** Empty past either end. */
  at(index: number): string {
    return this.slice(index, index + 1);
  }

  slice(start: number, end: number): string {
    return this.text.slice(this.offset(start), this.offset(end));
  }

  list(start: number, end: number): string[] {
    return Array.from({ length: end - start }, (_, index) => this.at(start + index));
  }
}

export interface PieceDiff extends Alignment {
  old: Pieces;
  now: Pieces;
}

/** Lines keep their newline, so that a missing final one is a difference like any other. */
export function diffLines(before: string, after: string): PieceDiff {
  const linesOf = (text: string): Pieces => new Pieces(text, (start) => text.indexOf("\n", start) + 1 || text.length);
  return diffPieces(linesOf(before), linesOf(after), SPARE_STEPS.lines);
}

export function diffWords(before: string, after: string, word = WORD): PieceDiff {
  const wordsOf = (text: string): Pieces =>
    new Pieces(text, (start) => {
      word.lastIndex = start;
      word.test(text);
      const end = word.lastIndex;
      word.lastIndex = 0;
      return end;
    });
  return diffPieces(wordsOf(before), wordsOf(after), SPARE_STEPS.withinLine);
}

export function diffCharacters(before: string, after: string): Change[] {
  const unitsOf = (text: string): Uint16Array => new Uint16Array(text.length).map((_, at) => text.charCodeAt(at));
  return align(unitsOf(before), unitsOf(after), SPARE_STEPS.withinLine).changes;
}

function diffPieces(old: Pieces, now: Pieces, spareSteps: number): PieceDiff {
  const numbers = numbered(old.length + now.length, (at) => (at < old.length ? old.at(at) : now.at(at - old.length)));
  return { old, now, ...align(numbers.subarray(0, old.length), numbers.subarray(old.length), spareSteps) };
}

/** Numbers each piece by the first that equals it. A Map would hold every line on the heap, and at most 2²⁴ of them. */
function numbered(count: number, pieceAt: (index: number) => string): Uint32Array {
  const numbers = new Uint32Array(count);
  const bits = 33 - Math.clz32(count);
  const slots = new Uint32Array(2 ** bits);
  for (let index = 0; index < count; index++) {
    const piece = pieceAt(index);
    let slot = fnv1a(piece) >>> (32 - bits);
    while (slots[slot] && pieceAt((slots[slot] ?? 0) - 1) !== piece) slot = (slot + 1) % slots.length;
    slots[slot] ||= index + 1;
    numbers[index] = (slots[slot] ?? 0) - 1;
  }
  return numbers;
}

function fnv1a(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  // The last character has not reached the high bits yet.
  return Math.imul(hash, 0x9e3779b1);
}

export function firstDifference(a: ArrayLike<unknown>, b: ArrayLike<unknown>): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return index;
}
