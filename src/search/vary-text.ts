import type { Vocabulary } from "./vocabulary.js";

/** Two values that the program compared while it ran on the input that is being varied. */
export type Operands = readonly (readonly [string | number, string | number])[];

export interface Surroundings {
  vocabulary: Vocabulary;
  operands: Operands;
  /** Another text: one that has stood in the same place, or beside this one. */
  otherText(): string;
}

const PIECE = /\p{L}+|\d+|[\s\S]/gu;
const LONGEST = 400;
const LONGEST_ON_PURPOSE = 5000;

export function varyText(text: string, around: Surroundings): string {
  const { random } = around.vocabulary;
  if (around.operands.length > 0 && random.chance(0.12)) return towardComparison(text, around);
  const varied = varyPieces(text.match(PIECE) ?? [], around);
  return varied.length > Math.max(LONGEST, text.length + 40) ? text : varied;
}

function varyPieces(pieces: string[], { vocabulary, otherText }: Surroundings): string {
  const { random } = vocabulary;
  const at = random.below(pieces.length);
  const gap = random.chance(0.25) ? random.pick([0, pieces.length]) : random.below(pieces.length + 1);
  const span = 1 + random.below(random.chance(0.6) ? 2 : pieces.length);
  const put = (start: number, count: number, text: string): string => pieces.toSpliced(start, count, text).join("");
  const borrowed = (most: number): string => {
    const others = otherText().match(PIECE) ?? [];
    const start = random.chance(0.3) ? 0 : random.below(others.length);
    return others.slice(start, start + 1 + random.below(most)).join("");
  };
  const placeOf = (kind: RegExp): number => {
    const places = pieces.flatMap((piece, index) => (kind.test(piece) ? index : []));
    return places.length > 0 ? random.pick(places) : at;
  };

  switch (random.below(20)) {
    case 0:
    case 1:
    case 2:
    case 3:
      return put(gap, 0, vocabulary.word());
    case 4:
    case 5:
      return put(at, random.chance(0.8) ? 1 : span, vocabulary.word());
    case 6:
    case 7:
      return put(at, span, "");
    case 8:
      return put(
        random.chance(0.5) ? at : gap,
        0,
        pieces
          .slice(at, at + span)
          .join("")
          .repeat(random.pick([1, 1, 1, 2, 5])),
      );
    case 9:
      return put(gap, 0, borrowed(random.pick([1, 3, 30])));
    case 10:
      return put(at, span, borrowed(span + 1));
    case 11:
      return put(placeOf(/^\p{L}/u), 1, vocabulary.name());
    case 12:
      return put(placeOf(/^\p{L}/u), 1, random.chance(0.5) ? wordIn(otherText(), vocabulary) : vocabulary.word());
    case 13: {
      const place = placeOf(/^\d/);
      const number = Number(pieces[place]) || 0;
      return put(
        place,
        1,
        String(random.pick([number + 1, Math.abs(number - 1), 0, `0${number}`, vocabulary.number()])),
      );
    }
    case 14: {
      const place = placeOf(/^\p{L}/u);
      const word = pieces[place] ?? "";
      return put(
        place,
        1,
        random.pick([
          word.toUpperCase(),
          word.toLowerCase(),
          word.charAt(0).toUpperCase() + word.slice(1),
          word.slice(0, -1),
          word.charAt(0),
        ]),
      );
    }
    case 15:
      return put(gap, 0, random.pick([" ", " ", "\n", "\t"]));
    case 16:
      return (random.chance(0.5) ? pieces.slice(0, gap) : pieces.slice(gap)).join("");
    case 17:
      return put(gap, 0, pieces[placeOf(/^[^\p{L}\d]/u)] ?? "");
    case 18:
      return random.chance(0.3) ? "" : vocabulary.word();
    default:
      return Array.from({ length: 2 + random.below(3) }, () => vocabulary.word()).join("");
  }
}

export function wordIn(text: string, { random }: Vocabulary): string {
  return random.pick(text.match(/\p{L}+/gu) ?? ["a"]);
}

/** Puts one side of a comparison where the other came from. */
function towardComparison(text: string, { vocabulary: { random }, operands }: Surroundings): string {
  const pair = random.pick(operands);
  const [seen, wanted] = random.chance(0.7) ? pair : [pair[1], pair[0]];
  if (typeof wanted === "string")
    return text.includes(String(seen)) ? text.replace(String(seen), () => wanted) : text + wanted;
  const near = wanted + random.pick([0, 0, 1, -1]);
  if (text.includes(String(seen)) && random.chance(0.7)) return text.replace(String(seen), String(near));
  const character = String.fromCharCode(Number(seen));
  if (seen !== text.length && text.includes(character)) return text.replace(character, () => String.fromCharCode(near));
  // Otherwise it may be the length of the text, or of a part.
  const more = Math.round(near - Number(seen));
  const at = random.below(text.length);
  if (more < 0) return random.chance(0.5) ? text.slice(0, more) : text.slice(0, at) + text.slice(at - more);
  return more > LONGEST_ON_PURPOSE ? text : text.slice(0, at) + (text.charAt(at) || "a").repeat(more) + text.slice(at);
}
