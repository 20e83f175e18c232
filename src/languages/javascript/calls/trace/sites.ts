// What instrumented code reports. A site is a place in a file, and a feature is one thing that happened there.

import type { Literals } from "../../../../search/vocabulary.js";

export const SITE_KINDS = ["statement", "effect", "replacement", "branch", "condition"] as const;
export type SiteKind = (typeof SITE_KINDS)[number];

/**
 * Offsets in the file's text. An `effect` is a statement that can be left out, and a `branch` a `case`, `catch` or default.
 * A `replacement` counts only where it changes its text.
 */
export type Site = [kind: SiteKind, start: number, end: number];

export interface TracedFile {
  path: string;
  /** A hash of its path in the checkout, so that features mean the same in every worker. */
  key: number;
  sites: Site[];
  literals: Literals;
}

export const OUTCOMES = 8;
const SITES_IN_FILE = 2 ** 20;

/** For a statement, 1 to 4 stand for how often it ran. */
export const RAN = 0;
export const FALSE = 0;
export const TRUE = 1;
/** A comparison's sides were equal, or one apart. */
export const [EQUAL, JUST_BELOW, JUST_ABOVE] = [2, 3, 4];
/** A tested value was there but false, which is where `||` and `??` differ. */
export const [ZERO, EMPTY_STRING, PLAIN_FALSE] = [5, 6, 7];

/** A feature's negative says more: the call's result depends on it. */
export function featureOf(fileKey: number, site: number, outcome: number): number {
  return (fileKey * SITES_IN_FILE + site) * OUTCOMES + outcome;
}

export function placeOf(feature: number): { fileKey: number; site: number; outcome: number } {
  const place = Math.floor(Math.abs(feature) / OUTCOMES);
  return {
    fileKey: Math.floor(place / SITES_IN_FILE),
    site: place % SITES_IN_FILE,
    outcome: Math.abs(feature) % OUTCOMES,
  };
}

/** The features that stand for a file's branches. */
export function branchesOf({ key, sites }: TracedFile): number[] {
  return sites.flatMap(([kind], site) => {
    const outcomes = kind === "condition" ? [FALSE, TRUE] : kind === "branch" ? [RAN] : [];
    return outcomes.map((outcome) => featureOf(key, site, outcome));
  });
}
