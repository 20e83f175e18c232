// Where two traced programs differ. It compares the code that ran, so it sees into builds and upgraded packages too.

import { readFileSync } from "node:fs";
import { featureOf, OUTCOMES, RAN, type Site, type TracedFile } from "../../languages/javascript/calls/trace/sites.js";

export interface TracedProgram {
  files: readonly TracedFile[];
  /** The features of loading it. */
  loading: readonly number[];
}

export interface AimedFile {
  file: TracedFile;
  /** Whether an offset lies in code that the other side lacks. */
  isChangedAt(offset: number): boolean;
  /** All that can happen in that code, and where changed data is read. */
  features: number[];
}

/** What a line declares, assigns or lists. A minifier's short names stand everywhere. */
const NAMED_BY_LINE = /^\s*(?:(?:export|const|let|var)\s+)*(?:[\w$]+\.)*([\w$]{3,})\s*[=:]/;
/** A name that more places read tells little about where it matters. */
const MOST_READERS = 12;

export function aimAt(program: TracedProgram, other: TracedProgram): AimedFile[] {
  const others = other.files.map((file) => new TracedSource(file));
  const knownSites = new Set(others.flatMap(({ texts }) => texts));
  const knownLines = new Set(others.flatMap(({ source }) => source.split("\n").map((line) => line.trim())));
  const loading = new Set(program.loading);
  const sources = program.files.map((file) => new TracedSource(file));
  const changed = sources.map((source) => source.sitesWhere((text) => !knownSites.has(text)));

  // A pattern or a table is made as its file loads, so no call runs the code that has changed.
  const dataNames = sources.flatMap((source, at) =>
    innermostOf((changed[at] as Site[]).filter(isStatement))
      .filter((site) => loading.has(source.featureAt(site, RAN)))
      .flatMap((site) => source.linesOf(site).filter((line, index) => index === 0 || !knownLines.has(line.trim())))
      .flatMap((line) => NAMED_BY_LINE.exec(line)?.[1] ?? []),
  );
  const readers = readersOf(new Set(dataNames), sources);

  return sources.map((source, at) => {
    const innermost = innermostOf(changed[at] as Site[]);
    const aimed = new Set([...innermost, ...source.file.sites.filter((site) => readers.has(site))]);
    return {
      file: source.file,
      isChangedAt: (offset) => innermost.some(([, start, end]) => offset >= start && offset < end),
      features: [...aimed].flatMap((site) =>
        Array.from({ length: OUTCOMES }, (_, outcome) => source.featureAt(site, outcome)),
      ),
    };
  });
}

function readersOf(names: ReadonlySet<string>, sources: readonly TracedSource[]): Set<Site> {
  const byName = new Map([...names].map((name) => [name, new Set<Site>()]));
  for (const source of names.size > 0 ? sources : [])
    for (const { 0: word, index } of source.source.matchAll(/[\w$]+/g)) {
      const readers = byName.get(word);
      if (readers && readers.size <= MOST_READERS) for (const site of source.sitesUsing(index)) readers.add(site);
    }
  return new Set([...byName.values()].flatMap((readers) => (readers.size <= MOST_READERS ? [...readers] : [])));
}

/** Whatever holds a changed site has changed too, and sites come before those inside them. */
function innermostOf(sites: readonly Site[]): Site[] {
  return sites.filter(([, , end], at) => (sites[at + 1]?.[1] ?? Infinity) >= end);
}

function isStatement([kind]: Site): boolean {
  return kind === "statement" || kind === "effect";
}

class TracedSource {
  readonly source: string;
  /** Of each site, without its layout. */
  readonly texts: string[];
  readonly #numbers: Map<Site, number>;

  constructor(readonly file: TracedFile) {
    this.source = readFileSync(file.path, "utf8");
    this.texts = file.sites.map(([, start, end]) => this.source.slice(start, end).replace(/\s+/g, " "));
    this.#numbers = new Map(file.sites.map((site, number) => [site, number]));
  }

  featureAt(site: Site, outcome: number): number {
    return featureOf(this.file.key, this.#numbers.get(site) as number, outcome);
  }

  sitesWhere(isWanted: (text: string) => boolean): Site[] {
    return this.file.sites.filter((_, at) => isWanted(this.texts[at] as string));
  }

  linesOf([, start, end]: Site): string[] {
    return this.source.slice(start, end).split("\n");
  }

  /** The innermost site around an offset. A match is mostly kept in a variable, so the condition after it counts too. */
  sitesUsing(offset: number): Site[] {
    const { sites } = this.file;
    const at = sites.findLastIndex(([, start, end]) => offset >= start && offset < end);
    const [site, next] = [sites[at], sites.slice(at + 1, at + 3).find(([kind]) => kind === "condition")];
    if (!site) return [];
    return next && isStatement(site) ? [site, next] : [site];
  }
}
