import { join } from "node:path";
import { OWN_MODULES } from "../support/vitest.js";

export const TSC = `node ${join(OWN_MODULES, "typescript/bin/tsc")}`;
export const ROLLDOWN = `node ${join(OWN_MODULES, "rolldown/bin/cli.mjs")}`;

const MARKS = { executed: "// ran", load_only: "// load", not_executed: "// missed" };

/** What a source says of itself: each counted line ends in a comment that gives its state. */
export function marked(text: string) {
  const lines = text.split("\n");
  const numbers = (mark: string) => lines.flatMap((line, at) => (line.endsWith(mark) ? at + 1 : []));
  return Object.fromEntries(Object.entries(MARKS).map(([state, mark]) => [state, numbers(mark)]));
}

export const lines = (states: object) => ({ executed: [], load_only: [], not_executed: [], ...states });

/** A library with every kind of line, when its caller asks for `price(3)` and then `new Cart().add(2)`. */
export const SHOP = `// Prices.
import { format } from "node:util"; // load

const RATE = 0.2; // load
const LABELS = { // load
  low: "cheap", // load
};
const table = new Map(); // load
function define(name) { // load
  table.set(name, name.length); // load
}
define("net"); // load
["gross"].forEach((name) => { // load
  define(name); // load
});

/**
 * With tax.
 */
export function price(net) { // ran
  if (net < 0) throw new Error("negative"); // missed
  let label; // ran
  if (net < 10) { // ran
    label = LABELS.low; // ran
  } else { // missed
    label = "dear"; // missed
  }
  try { // ran
    label += format("%d", table.size); // ran
  } catch { // missed
    return "unknown"; // missed
  }
  switch (net) { // ran
    case 3: // ran
      label += "!"; // ran
      break; // ran
    default: // missed
      label += "?"; // missed
  }
  for ( // ran
    let n = 9; // ran
    n < net; // ran
    n++ // missed
  ) {
    label += n; // missed
  }
  const gross = // ran
    net > 100 // ran
      ? Math.round(net) // missed
      : net * (1 + RATE); // ran
  return [label, gross] // ran
    .map((part) => String(part)) // ran
    .join(" "); // ran
}

export const refund = (net) => { // missed
  return -net; // missed
};

export class Cart { // load
  items = []; // ran
  add(item) { // ran
    return this.items.push(item); // ran
  }
  clear() {} // missed
}

export class Unused { // load
  static limit = 4; // load
  size = 1; // missed
}
`;

export const TYPED_SHOP = `import type { URL } from "node:url";
import { Stats } from "node:fs";
export interface Offer {
  link?: URL;
  stats?: Stats;
}
type Net =
  | number
  | bigint;
export enum Size { // load
  Small, // load
}
export function half(net: number): number;
export function half( // missed
  net: Net, // missed
): {
  valueOf(): number;
} {
  return Number(net) / 2; // missed
}
${SHOP.replace("price(net)", "price(net: number): string").replace("items = []", "owner?: string;\n  items: number[] = []")}`;

export const CALLS = "console.log(price(3), new Cart().add(2));\n";
