import { type ByteText, fromByteText } from "./byte-text.js";
import { scanJson } from "./json-tokens.js";
import type { Mask } from "./rules.js";

const BOM = "\xef\xbb\xbf";
const MASKED = '"<masked>"';
const PIECES_PER_CHUNK = 4096;

/** Masks values in JSON or NDJSON and keeps every other byte. Returns nothing for any other text. */
export function maskJson(text: ByteText, mask: Mask): ByteText | undefined {
  const body = text.startsWith(BOM) ? text.slice(BOM.length) : text;
  const masked = maskDocuments([body], mask) ?? maskDocuments(linesOf(body), mask);
  return masked === undefined || body === text ? masked : BOM + masked;
}

function* linesOf(text: ByteText): Generator<ByteText> {
  for (const [line] of text.matchAll(/[^\n]*\n?/g)) yield line;
}

function maskDocuments(documents: Iterable<ByteText>, mask: Mask): ByteText | undefined {
  // Millions of small strings would fill the heap, so they are moved out of it as they come.
  const chunks: Buffer[] = [];
  const pieces: ByteText[] = [];
  const flush = (): number => chunks.push(Buffer.from(pieces.splice(0).join(""), "latin1"));
  const write = (piece: ByteText): void => {
    if (pieces.push(piece) === PIECES_PER_CHUNK) flush();
  };
  let sawJson = false;
  for (const document of documents) {
    if (!/[^ \t\r\n]/.test(document)) write(document);
    else if (maskDocument(document, mask, write)) sawJson = true;
    else return undefined;
  }
  flush();
  return sawJson ? Buffer.concat(chunks).toString("latin1") : undefined;
}

/** Says whether the text is JSON. If it is not, what was written is of no use. */
function maskDocument(text: ByteText, mask: Mask, write: (piece: ByteText) => void): boolean {
  /** An array's step is a number and an object's a string. */
  const path: (string | number)[] = [];
  let copied = 0;
  let maskedDepth: number | undefined;

  const isJson = scanJson(text, (token, start, end) => {
    if (token === "key") {
      path[path.length - 1] = JSON.parse(fromByteText(text.slice(start, end)));
    } else if (token === ",") {
      const step = path.pop();
      path.push(typeof step === "number" ? step + 1 : "");
    } else if (token === "close") {
      path.pop();
    } else {
      if (maskedDepth === undefined && mask(path)) {
        write(text.slice(copied, start) + MASKED);
        maskedDepth = path.length;
      }
      if (token !== "scalar") path.push(token === "{" ? "" : 0);
    }
    if (maskedDepth === path.length) {
      copied = end;
      maskedDepth = undefined;
    }
  });
  if (isJson) write(text.slice(copied));
  return isJson;
}
