import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { mergeScriptCovs } from "@bcoe/v8-coverage";
import { ifPresent } from "../util/files.js";
import { append } from "../util/lists.js";
import { type Hits, isEmptyLcov, readLcov, withContinuations } from "./lcov.js";
import { type Depth, ProbesByLine } from "./probes-by-line.js";
import { CalledFunctions } from "./scripts/called-functions.js";
import { ExitCounter } from "./scripts/exit-counter.js";
import { type Script, scriptsOfProcess } from "./scripts/script.js";
import { rangesOf } from "./scripts/site-offsets.js";
import { SourceLocator } from "./scripts/source-locator.js";
import type { SourceFile } from "./source-file.js";

/** Who ran something, and how much it can count for. */
export interface Credit {
  probes: readonly string[];
  depth: Depth;
}

/** Takes in each probe's coverage as it comes, and keeps only what it adds, so that memory does not grow with the probes. */
export class Collector {
  readonly reach = new ProbesByLine();
  readonly locator: SourceLocator;
  /** For each script's source, how deep each site that ran did. */
  readonly depths = new Map<SourceFile, (Depth | undefined)[]>();
  /** For the sources that LCOV told of. */
  readonly hits = new Map<SourceFile, Hits>();
  /** The probes of which a Node process was killed before it had written. */
  readonly cutShort = new Set<string>();
  /** The probes that wrote an LCOV file with no line in it, each with the name of one such file. */
  readonly emptyLcov = new Map<string, string>();
  readonly #sources: Map<string, SourceFile>;
  readonly #called = new CalledFunctions();

  constructor(
    readonly root: string,
    sources: readonly SourceFile[],
    known: ReadonlySet<string>,
  ) {
    this.locator = new SourceLocator(root, sources, known);
    this.#sources = new Map(sources.map((source) => [source.path, source]));
  }

  /** Reads what programs have written into a folder. */
  addFolder(folder: string, credit: Credit): void {
    const scripts: Script[] = [];
    const entries = ifPresent(() => readdirSync(folder, { recursive: true, withFileTypes: true })) ?? [];
    for (const { name, parentPath } of entries.filter((entry) => entry.isFile())) {
      const text = readFileSync(join(parentPath, name), "utf8");
      const isV8 = /^coverage-[\d-]+\.json$/.test(name);
      if (name.startsWith("unwritten.") || (isV8 && !text.trimEnd().endsWith("}"))) this.#lose(credit);
      else if (isEmptyLcov(text)) for (const id of credit.probes) this.emptyLcov.set(id, name);
      else if (!isV8) this.#addLcov(text, credit);
      else for (const script of scriptsOfProcess(text)) if (this.#matters(script)) scripts.push(script);
    }
    this.addScripts(scripts, credit);
  }

  addScripts(scripts: readonly Script[], credit: Credit): void {
    const alike = new Map<string, [Script, ...Script[]]>();
    for (const script of scripts) append(alike, script.key, script);
    const merged = [...alike.values()].map(([first, ...others]) => {
      const counts = others.length > 0 ? mergeScriptCovs([first, ...others].map(({ counts }) => counts)) : undefined;
      return { ...first, counts: counts ?? first.counts };
    });
    const exits = new ExitCounter(this.#called.among(merged.filter((script) => this.locator.isOwn(script))));
    for (const script of merged) {
      const placements = this.locator.placementsIn(script);
      const ranges = placements.length > 0 ? rangesOf(script.counts) : [];
      for (const placement of placements) this.#addSites(placement.source, placement.sitesRun(ranges, exits), credit);
    }
  }

  /** A script of the project that holds none of the sources may still throw at them. */
  #matters(script: Script): boolean {
    return !this.locator.isIdle(script) || this.locator.isOwn(script);
  }

  #addSites(source: SourceFile, numbers: readonly number[], credit: Credit): void {
    const depths = this.depths.get(source) ?? new Array(source.sites.length);
    this.depths.set(source, depths);
    const lines: Record<Depth, number[]> = { loaded: [], executed: [] };
    for (const number of numbers) {
      const { line = 0, loading } = source.sites[number] ?? {};
      const depth = loading ? "loaded" : credit.depth;
      if (depths[number] !== "executed") depths[number] = depth;
      lines[depth].push(line);
    }
    for (const depth of ["loaded", "executed"] as const)
      this.reach.add(credit.probes, source.path, depth, lines[depth]);
  }

  #addLcov(text: string, { probes, depth }: Credit): void {
    for (const [path, reported] of readLcov(text, this.root)) {
      const source = this.#sources.get(path);
      if (!source) continue;
      const hits: Hits = this.hits.get(source) ?? new Map();
      this.hits.set(source, hits);
      const lines = [...withContinuations(reported, source.text)];
      for (const [line, ran] of lines) hits.set(line, hits.get(line) || (ran && depth === "executed"));
      this.reach.add(
        probes,
        path,
        depth,
        lines.flatMap(([line, ran]) => (ran ? line : [])),
      );
    }
  }

  #lose({ probes }: Credit): void {
    for (const id of probes) this.cutShort.add(id);
  }
}
