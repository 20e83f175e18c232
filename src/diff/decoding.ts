import { isUtf8 } from "node:buffer";

/** A byte that is no UTF-8 is held as this plus its value: a lone surrogate, which no valid text has. */
const STRAY_BYTES = 0xdc00;

/** Output as text, with nothing lost, or nothing if it is binary. Text in an older encoding, such as Latin-1, is text. */
export function textOf(bytes: Buffer): string | undefined {
  if (bytes.includes(0)) return undefined;
  if (isUtf8(bytes)) return bytes.toString();
  if (bytes.some((byte) => byte < 0x07 || (byte > 0x0d && byte < 0x1b))) return undefined;
  return bytes.toString("latin1").replace(/[\xc2-\xf4][\x80-\xbf]{1,3}|[\x80-\xff]/g, decoded);
}

function decoded(latin1: string): string {
  const bytes = Buffer.from(latin1, "latin1");
  const length = [4, 3, 2].find((count) => count <= bytes.length && isUtf8(bytes.subarray(0, count))) ?? 0;
  const strays = Array.from(bytes.subarray(length), (byte) => STRAY_BYTES + byte);
  return bytes.toString("utf8", 0, length) + String.fromCharCode(...strays);
}

/** The byte that a character of `textOf` stands for, if it was no UTF-8. */
export function strayByte(character: string): number | undefined {
  const byte = character.charCodeAt(0) - STRAY_BYTES;
  return byte >= 0x80 && byte <= 0xff ? byte : undefined;
}
