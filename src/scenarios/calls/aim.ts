// Where two traced programs differ. It compares the code that ran, so it sees into builds and upgraded packages too.

import { readFileSync } from "node:fs";
import { featureOf, OUTCOMES, type Site, type TracedFile } from "../../languages/javascript/calls/trace/sites.js";

export interface AimedFile {
  file: TracedFile;
  /** Whether an offset lies in code that the other side lacks. */
  isChangedAt(offset: number): boolean;
  /** All that can happen in that code. */
  features: number[];
}

export function aimAt(files: Iterable<TracedFile>, others: Iterable<TracedFile>): AimedFile[] {
  const known = new Set([...others].flatMap(textsOf));
  return [...files].map((file) => {
    const texts = textsOf(file);
    const changed = file.sites.filter((_, at) => !known.has(texts[at] as string));
    // Whatever holds a changed site has changed too, and sites come before those inside them.
    const innermost = changed.filter(([, , end], at) => (changed[at + 1]?.[1] ?? Infinity) >= end);
    const isChangedAt = (offset: number): boolean =>
      innermost.some(([, start, end]) => offset >= start && offset < end);
    const aimed = new Set<Site>(innermost);
    const features = file.sites.flatMap((site, at) =>
      aimed.has(site) ? Array.from({ length: OUTCOMES }, (_, outcome) => featureOf(file.key, at, outcome)) : [],
    );
    return { file, isChangedAt, features };
  });
}

function textsOf({ path, sites }: TracedFile): string[] {
  const source = readFileSync(path, "utf8");
  return sites.map(([, start, end]) => source.slice(start, end).replace(/\s+/g, " "));
}
