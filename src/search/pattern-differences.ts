// Texts on which a changed regular expression and its other versions disagree.

import { runInNewContext } from "node:vm";
import { parsePattern, sampleOf } from "./pattern-samples.js";
import { Random } from "./random.js";

const [MOST_PATTERNS, SAMPLES, MOST_KEPT] = [6, 100, 8];
/** A pattern may backtrack for ever, and this is vise's own process. */
const MATCHING_MILLISECONDS = 1000;
const MATCHING =
  "texts.map((text) => new Set(sources.map((source) => JSON.stringify(RegExp(source).exec(text)))).size)";

/** The shortest come first. Where there is only one pattern, its own samples are the best that can be had. */
export function textsBetween(patterns: readonly string[]): string[] {
  const sources = [...new Set(patterns)].slice(0, MOST_PATTERNS);
  const random = new Random(0);
  const samples = sources
    .flatMap((source) => parsePattern(source) ?? [])
    .flatMap((pattern) => Array.from({ length: SAMPLES }, () => sampleOf(pattern, random)));
  const texts = [...new Set(samples)].sort((a, b) => a.length - b.length);
  const outcomes = outcomesOf(texts, sources);
  const telling = texts.filter((_, at) => (outcomes[at] ?? 0) > 1);
  return (telling.length > 0 ? telling : texts).slice(0, MOST_KEPT);
}

/** For each text, in how many ways the patterns match it. */
function outcomesOf(texts: readonly string[], sources: readonly string[]): number[] {
  try {
    return sources.length > 1 ? runInNewContext(MATCHING, { texts, sources }, { timeout: MATCHING_MILLISECONDS }) : [];
  } catch {
    return [];
  }
}
