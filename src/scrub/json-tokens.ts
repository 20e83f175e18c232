import type { ByteText } from "./byte-text.js";

export type JsonToken = "key" | "scalar" | "{" | "[" | "," | "close";

const LITERAL = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

/**
 * Visits the tokens of a text, less the colons, and says whether it is JSON.
 * JSON.parse would build the whole value, which can take twenty times the memory of its text.
 */
export function scanJson(text: ByteText, visit: (token: JsonToken, start: number, end: number) => void): boolean {
  const closers: string[] = [];
  let expected: "value" | "key" | ":" | "," = "value";
  let mayClose = false;
  for (let start = afterSpace(text, 0), end = 0; start < text.length; start = afterSpace(text, end)) {
    const first = text[start];
    end = start + 1;
    if (mayClose && first === closers.at(-1)) {
      closers.pop();
      visit("close", start, end);
      expected = ",";
    } else if (expected === ":" || expected === ",") {
      if (first !== expected || closers.length === 0) return false;
      if (first === ",") visit(first, start, end);
      expected = first === "," && closers.at(-1) === "}" ? "key" : "value";
    } else if (expected === "value" && (first === "{" || first === "[")) {
      closers.push(first === "{" ? "}" : "]");
      visit(first, start, end);
      expected = first === "{" ? "key" : "value";
    } else {
      end = first === '"' ? afterString(text, start) : expected === "value" ? after(LITERAL, text, start) : 0;
      if (end === 0) return false;
      visit(expected === "key" ? "key" : "scalar", start, end);
      expected = expected === "key" ? ":" : ",";
    }
    mayClose = expected === "," || first === "{" || first === "[";
  }
  return expected === "," && closers.length === 0;
}

function afterSpace(text: ByteText, start: number): number {
  let end = start;
  while (text[end] === " " || text[end] === "\n" || text[end] === "\t" || text[end] === "\r") end++;
  return end;
}

/** Where a match ends, or 0 if there is none. */
function after(pattern: RegExp, text: ByteText, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

/** Likewise for a string. It is scanned by hand, since a long one overflows a regex's stack. */
function afterString(text: ByteText, start: number): number {
  let end = start + 1;
  while (end > 0 && text.charCodeAt(end) >= 0x20) {
    if (text[end] === '"') return end + 1;
    end = text[end] === "\\" ? after(ESCAPE, text, end) : end + 1;
  }
  return 0;
}
