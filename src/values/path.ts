import type { Mask } from "../scrub/rules.js";
import { isIdentifier, literal } from "./literals.js";

/** How an entry is reached from the object that holds it. */
export type PathStep =
  | { via: "property"; key: string | symbol }
  | { via: "index"; key: number }
  | { via: "get"; key: string }
  | { via: "call"; key: string }
  | { via: "keys" | "values"; key: number };

export function stepsTo(...keys: (string | number)[]): PathStep[] {
  return keys.map((key) => (typeof key === "number" ? { via: "index", key } : { via: "property", key }));
}

export function pathText(steps: readonly PathStep[], root = "value"): string {
  return root + steps.map(stepText).join("");
}

function stepText({ via, key }: PathStep): string {
  if (via === "call") return `.${key}()`;
  if (via === "get") return `.get(${literal(key)})`;
  if (via === "keys" || via === "values") return `.${via}()[${key}]`;
  return typeof key === "string" && isIdentifier(key) ? `.${key}` : `[${literal(key)}]`;
}

/** An entry known only by its position or by a symbol is never masked itself, and nothing inside a Map's key is. */
export function isMasked(steps: readonly PathStep[], mask: Mask): boolean {
  const last = steps.at(-1);
  if (!last || last.via === "values" || last.via === "call" || typeof last.key === "symbol") return false;
  if (steps.some(({ via }) => via === "keys")) return false;
  // What `toJSON` returns stands for the object, as it does in JSON.
  return mask(
    steps.filter(({ via }) => via !== "call").map(({ key }) => (typeof key === "symbol" ? literal(key) : key)),
  );
}
