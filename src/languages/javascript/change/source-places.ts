// The places of the changed source files, each with what would show that it was compared.

import type { Node } from "@babel/types";
import { type ChangedFile, type Place, wholeFile, witnessOf } from "../../../compare/change/place.js";
import { type Both, onBoth, otherOf, SIDE_NAMES, type SideName } from "../../../compare/side.js";
import { isFunction } from "../../../coverage/outline/syntax.js";
import { clip } from "../../../text/phrases.js";
import type { WatchedEntry } from "../protocol.js";
import { LOADED, type SourceFile, type Token } from "../source/source-file.js";
import { type ChangedItem, changedItems, digestsOf, type Item, itemsOf } from "./changed-tokens.js";
import { RoutePlaces } from "./route-places.js";
import { withAffectedRoutes } from "./routes.js";
import type { SideSources } from "./side-sources.js";
import { entryAround, watch } from "./tables.js";
import { Unused } from "./unused.js";
import { Uses } from "./uses.js";

const WHY = {
  ran: { new: "no scenario ran it", old: "no scenario ran the old statement, branch or default that was removed here" },
  used: { new: "no scenario ran code that uses it", old: "no scenario ran code that used what was removed here" },
  read: { new: "no scenario read this entry", old: "no scenario read the entry that was removed here" },
  unseen: "vise cannot see whether this runs",
  unloaded: "the file has moved, and no scenario loaded it",
  deleted: "the file was deleted, and no scenario ran this code of it",
  unparsed: "vise cannot parse this file",
};

const LONGEST_BRANCH = 40;

export function sourcePlaces(changed: readonly ChangedFile[], sides: Both<SideSources>): Place[] {
  const read = changed.map((file) => ({ file, sources: onBoth((side) => sides[side].fileAt(file.paths[side])) }));
  const isParsed = ({ file, sources }: (typeof read)[number]): boolean =>
    SIDE_NAMES.every((side) => sources[side] || file.texts[side] === undefined);
  const parsed = read.filter(isParsed);
  const reader = new PlaceReader(sides, parsed);
  return [
    ...read.flatMap((each) => (isParsed(each) ? [] : wholeFile(each.file, { kind: "code", why: WHY.unparsed }))),
    ...parsed.flatMap(({ file, sources }) => reader.placesOf(file, sources)),
  ];
}

type Versions = Both<SourceFile | undefined>;

class PlaceReader {
  readonly #uses: Both<Uses>;
  readonly #unused: Both<Unused>;
  readonly #routes: RoutePlaces;
  readonly #wholes: Both<Map<Token, string>>;
  /** Each old path that has a new one. */
  readonly #moves: Map<string, string>;

  constructor(
    readonly sides: Both<SideSources>,
    all: readonly { file: ChangedFile; sources: Versions }[],
  ) {
    this.#moves = new Map(all.map(({ file }) => [file.paths.old, file.paths.new]));
    this.#uses = onBoth((side) => new Uses(sides[side]));
    const changed = onBoth(
      (side) => new Map(all.flatMap(({ sources }) => (sources[side] ? [[sources[side], sources[otherOf(side)]]] : []))),
    );
    // The old side's runs can be kept for as long as the same files have the same counters.
    for (const side of SIDE_NAMES) for (const file of changed[side].keys()) sides[side].witness(file, LOADED);
    this.#unused = onBoth((side) => new Unused(this.#uses[side], changed[side]));
    this.#routes = new RoutePlaces(
      sides,
      onBoth((side) => [...changed[side].keys()]),
    );
    const digests = onBoth((side) => [...changed[side].keys()].flatMap(({ tokens }) => [...digestsOf(tokens)]));
    this.#wholes = onBoth((side) => {
      const others = new Set(digests[otherOf(side)].map(([, digest]) => digest));
      return new Map(digests[side].filter(([, digest]) => others.has(digest)));
    });
  }

  placesOf(file: ChangedFile, sources: Versions): Place[] {
    const items = onBoth((side) => this.#itemsOf(side, sources[side]));
    const edited = changedItems(
      items,
      onBoth((side) => (variable) => sources[side]?.usesOf(variable) ?? []),
    );
    const { old, new: now } = sources;
    const changed = old && now ? withAffectedRoutes(edited, { old, new: now }) : edited;
    const loaded = SIDE_NAMES.flatMap((side) => (sources[side] ? this.sides[side].witness(sources[side], LOADED) : []));
    const isMoved = file.paths.old !== file.paths.new;
    const whole = wholeFile(file, { kind: isMoved ? "code" : "harmless", witnesses: loaded, why: WHY.unloaded });
    const places = (["new", "old"] as const).flatMap((side) => this.#placesOn(side, file, sources, changed[side]));
    return [{ ...whole, text: file.paths.old }, ...places];
  }

  #itemsOf(side: SideName, file: SourceFile | undefined): Item[] {
    if (!file) return [];
    const used = itemsOf(file.tokens, this.#wholes[side]).filter(
      ({ token }) => !this.#unused[side].has(file, token.unit),
    );
    const moduleOf = (specifier: string): string => {
      const [path = specifier] = this.sides[side].graph.resolve(specifier, file.path);
      return (side === "old" && this.#moves.get(path)) || path;
    };
    const isNamedImport = ({ visit }: Token): boolean =>
      Object(visit?.statement).specifiers?.[0]?.type.startsWith("Import");
    // What is imported counts, and not the order of the imports, nor how they are split into statements.
    const imports = file.imports
      .filter(({ token }) => isNamedImport(token) && !this.#unused[side].has(file, token.unit))
      .filter(({ variable }) => !file.isTypeScript || file.usesOf(variable).length > 0)
      .map(({ token, specifier, imported, local }) => ({
        token,
        text: `import ${local} ${imported} ${moduleOf(specifier)}`,
        isWhole: false,
      }))
      .sort((a, b) => (a.text < b.text ? -1 : 1));
    return [...imports, ...used.filter(({ token }) => !isNamedImport(token))];
  }

  #placesOn(side: SideName, { paths }: ChangedFile, sources: Versions, items: readonly ChangedItem[]): Place[] {
    const file = sources[side];
    if (!file) return [];
    const tables = new Map<Node, Map<string, WatchedEntry>>();
    const places = new Map<string, Place>();
    const witnessesByUnit = new Map<string, string[]>();
    for (const { token, text, line } of items) {
      const group = sources.new
        ? token.within || [...(token.unit?.locals ?? []), ...(token.unit?.exports ?? [])][0] || ""
        : "";
      const add = (key: string, why: string, witnesses: () => string[]): void => {
        const known = places.get(`${line} ${key}`);
        const kind = token.isStyle ? "asset" : side === "new" && this.#onlyExports(token, sources) ? "new" : "code";
        const branch = known ? undefined : branchAround(file, token);
        const place = {
          path: paths.new,
          line: sources.new ? line : token.line,
          group,
          why: sources.new ? why : WHY.deleted,
          part: branch && `${side === "old" ? "the old " : ""}\`${branch}\``,
        };
        if (known && known.kind === kind) known.text += text;
        else places.set(`${line} ${known ? kind : ""}${key}`, { ...place, kind, text, witnesses: witnesses() });
      };
      const node = token.visit?.node;
      const key = `${token.counter} ${token.counter === LOADED ? node?.start : token.line}`;
      const why = token.counter === undefined ? WHY.unseen : WHY[token.counter === LOADED ? "used" : "ran"][side];
      add(key, why, () => {
        const witnesses = witnessesByUnit.get(key) ?? this.#uses[side].witnessesOf({ file, token });
        witnessesByUnit.set(key, witnesses);
        return witnesses;
      });
      const entered = startsAround(file, token);
      if (!places.has(`near ${entered}`)) {
        const witnesses = entered.map((counter) => this.sides[side].witness(file, counter));
        places.set(`near ${entered}`, { path: paths.new, line, kind: "near", witnesses, why: "", group, text: "" });
      }
      for (const need of this.#routes.needsOf(side, file, token)) add(need.key, need.why, () => [...need.witnesses]);
      const entry = entryAround(file, token);
      if (!entry) continue;
      // One that both sides have is the same entry, whichever side reads it.
      const witness = witnessOf.entry(`${paths.new}:${group}`, entry.keys);
      tables.set(entry.table, (tables.get(entry.table) ?? new Map()).set(witness, [entry.keys, witness]));
      add(witness, WHY.read[side], () => [witness]);
    }
    for (const [table, entries] of tables)
      this.sides[side].add(file, (insertions) => watch(insertions, file, table, [...entries.values()]));
    return [...places.values()];
  }

  /** The word `export` before something that the old side had already. */
  #onlyExports({ visit, unit }: Token, { old }: Versions): boolean {
    const wasExported = old?.units.some(({ exports }) => exports.some((name) => unit?.exports.includes(name)));
    return visit?.node.type === "ExportNamedDeclaration" && !wasExported;
  }
}

/** The code that shares a token's counter, if that starts within a line, as in `if (error) return;`. */
function branchAround(file: SourceFile, { visit, counter }: Token): string | undefined {
  let start = visit;
  while (start?.above && file.tokenOf.get(start.parent)?.counter === counter) start = start.above;
  if (!start?.above || start.node.type === "BlockStatement" || isFunction(start.node)) return undefined;
  if (start.parent.loc?.start.line !== start.node.loc?.start.line) return undefined;
  const from = start.node.start ?? 0;
  const code = file.text.slice(from, Math.min(start.node.end ?? 0, from + 4 * LONGEST_BRANCH));
  return clip(code.replace(/\s+/g, " "), LONGEST_BRANCH);
}

/** The counters at the start of each function around a token, from the innermost, and then that of its file. */
function startsAround(file: SourceFile, token: Token | undefined): number[] {
  const owner = file.tokenOf.get(token?.visit?.owner as Node);
  return owner?.counter === undefined ? [LOADED] : [owner.counter, ...startsAround(file, owner)];
}
