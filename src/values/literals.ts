import { MAX_BYTES, opaque, tooLarge } from "./refusal.js";

const WELL_KNOWN_SYMBOLS = new Map<unknown, string>(
  Object.entries(Object.getOwnPropertyDescriptors(Symbol)).map(([name, { value }]) => [value, `Symbol.${name}`]),
);

export function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

export function isIdentifier(text: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(text);
}

/** The one-line text of anything but an object. */
export function literal(value: unknown): string {
  switch (typeof value) {
    case "string":
      if (value.length > MAX_BYTES) throw tooLarge();
      return JSON.stringify(value);
    case "bigint":
      return `${value}n`;
    case "symbol":
      return symbolLiteral(value);
    case "function":
      throw opaque("a function", "call it, leave it out or mask it");
    default:
      return Object.is(value, -0) ? "-0" : String(value);
  }
}

function symbolLiteral(symbol: symbol): string {
  const registered = Symbol.keyFor(symbol);
  if (registered !== undefined) return `Symbol.for(${literal(registered)})`;
  const { description } = symbol;
  return WELL_KNOWN_SYMBOLS.get(symbol) ?? `Symbol(${description === undefined ? "" : literal(description)})`;
}

/** Like `literal`, but a string breaks after each newline, so that it diffs line by line. */
export function foldedLiteral(value: unknown, indent: string): string {
  if (typeof value !== "string" || !value.includes("\n")) return literal(value);
  const fold = ` +\n${indent}  `;
  let text = "";
  for (let start = 0; start < value.length; ) {
    const end = value.indexOf("\n", start) + 1 || value.length;
    text += (start === 0 ? "" : fold) + literal(value.slice(start, end));
    if (text.length + value.length - end > MAX_BYTES) throw tooLarge();
    start = end;
  }
  return text;
}
