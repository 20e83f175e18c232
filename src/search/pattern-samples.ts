// Text that a regular expression matches, or nearly does.

import { type AST, RegExpParser } from "@eslint-community/regexpp";
import type { Random } from "./random.js";

const SETS = { digit: "0195", space: " \t\n", word: "aZ_0", any: "a .-", property: "éA1" };
const OUTSIDERS = "a -1.";
const LONGEST = 60;

export function parsePattern(source: string): AST.Pattern | undefined {
  try {
    return new RegExpParser().parsePattern(source, 0, source.length, { unicode: /\\[pu]\{/.test(source) });
  } catch {
    return undefined;
  }
}

export function sampleOf(pattern: AST.Pattern, random: Random): string {
  const sample = (node: AST.Node): string => {
    switch (node.type) {
      case "Pattern":
      case "Group":
      case "CapturingGroup":
        return sample(random.pick(node.alternatives));
      case "Alternative":
        return node.elements.map(sample).join("").slice(0, LONGEST);
      case "Assertion":
        // What a pattern looks out for is worth trying, also where it rules it out.
        return "alternatives" in node && random.chance(0.3) ? sample(random.pick(node.alternatives)) : "";
      case "Quantifier": {
        const { min, max } = node;
        const times = random.chance(0.1) ? random.pick([min - 1, max + 1, max]) : Math.min(max, min + random.below(3));
        return Array.from({ length: Number.isFinite(times) ? Math.min(times, LONGEST) : 3 }, () =>
          sample(node.element),
        ).join("");
      }
      case "CharacterClass":
        if (node.elements.length === 0 || (node.negate && random.chance(0.8))) return random.pick([...OUTSIDERS]);
        return sample(random.pick<AST.Node>(node.elements));
      case "CharacterClassRange":
        return String.fromCodePoint(
          random.pick([node.min.value, node.max.value, (node.min.value + node.max.value) >> 1]),
        );
      case "CharacterSet":
        return random.pick([...("negate" in node && node.negate ? OUTSIDERS : SETS[node.kind])]);
      case "Character":
        return String.fromCodePoint(node.value);
      default:
        return "";
    }
  };
  return sample(pattern);
}
