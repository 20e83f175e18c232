import { type ByteText, fromByteText } from "./byte-text.js";
import type { Mask } from "./rules.js";

const BOM = "\xef\xbb\xbf";
const MASKED = '"<masked>"';

/** Masks values in JSON or NDJSON and keeps every other byte. Returns nothing for any other text. */
export function maskJson(text: ByteText, mask: Mask): ByteText | undefined {
  const body = text.startsWith(BOM) ? text.slice(BOM.length) : text;
  const bom = body === text ? "" : BOM;
  if (isJson(body)) return bom + maskDocument(body, mask);
  const lines = body.split("\n");
  const filled = lines.filter((line) => /[^ \t\r]/.test(line));
  if (filled.length === 0 || !filled.every(isJson)) return undefined;
  return bom + lines.map((line) => maskDocument(line, mask)).join("\n");
}

function isJson(text: ByteText): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function maskDocument(text: ByteText, mask: Mask): ByteText {
  /** An array's step is a number and an object's a string, so the path also tells which one is open. */
  const path: (string | number)[] = [];
  const pieces: string[] = [];
  let copied = 0;
  let maskedDepth: number | undefined;
  let expectsKey = false;

  for (const { token, start } of tokensOf(text)) {
    if (token === ",") {
      const step = path.pop();
      expectsKey = typeof step === "string";
      path.push(typeof step === "number" ? step + 1 : "");
      continue;
    }
    if (token === "}" || token === "]") {
      path.pop();
      expectsKey = false;
    } else if (expectsKey) {
      path[path.length - 1] = JSON.parse(fromByteText(token));
      expectsKey = false;
      continue;
    } else {
      if (maskedDepth === undefined && mask(path)) {
        pieces.push(text.slice(copied, start), MASKED);
        maskedDepth = path.length;
      }
      expectsKey = token === "{";
      if (token === "{" || token === "[") path.push(expectsKey ? "" : 0);
    }
    if (maskedDepth === path.length) {
      copied = start + token.length;
      maskedDepth = undefined;
    }
  }
  return pieces.join("") + text.slice(copied);
}

/** The tokens of valid JSON, less the colons. Strings are scanned by hand: a long one overflows a regex's stack. */
function* tokensOf(text: ByteText): Generator<{ token: string; start: number }> {
  const next = /["{}[\],]|[\w.+-]+/g;
  for (let found = next.exec(text); found; found = next.exec(text)) {
    if (found[0] === '"') {
      let end = found.index + 1;
      while (text[end] !== '"') end += text[end] === "\\" ? 2 : 1;
      next.lastIndex = end + 1;
    }
    yield { token: text.slice(found.index, next.lastIndex), start: found.index };
  }
}
