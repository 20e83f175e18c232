import { isUtf8 } from "node:buffer";

/** A string with one character for each byte: any output survives in it, and it sorts by bytes. */
export type ByteText = string;

const MULTIBYTE =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}|[\x80-\xff]/g;

/** A byte that is not UTF-8 travels as a lone surrogate, which no valid text holds. */
const STRAY_BASE = 0xdc00;
const STRAY = /([\udc80-\udcff])/u;

export function toByteText(text: string): ByteText {
  return text
    .split(STRAY)
    .map((part, index) =>
      index % 2 === 0 ? Buffer.from(part).toString("latin1") : String.fromCharCode(part.charCodeAt(0) - STRAY_BASE),
    )
    .join("");
}

export function fromByteText(text: ByteText): string {
  const bytes = Buffer.from(text, "latin1");
  if (isUtf8(bytes)) return bytes.toString();
  return text.replace(MULTIBYTE, (found) =>
    found.length === 1 ? String.fromCharCode(STRAY_BASE + found.charCodeAt(0)) : fromByteText(found),
  );
}
