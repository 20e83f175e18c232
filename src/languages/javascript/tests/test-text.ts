// One side's text of the tests, ready to run on either side.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Function as FunctionNode } from "@babel/types";
import type { SideName } from "../../../compare/side.js";
import type { Files } from "../../../scenarios/tests/suite.js";
import type { TitledVariation } from "../../../scenarios/tests/variation.js";
import { ifPresent } from "../../../util/files.js";
import { digestOf } from "../../../util/hash.js";
import type { PlainData, SiteTable } from "../protocol.js";
import { isSource } from "../source/scripts.js";
import { instrumentTest } from "./instrument/index.js";
import type { Moves } from "./moves.js";
import { placeOfValue } from "./named-values.js";
import type { TestFiles } from "./test-files.js";
import type { DataFile } from "./vary/data-file-edits.js";
import { TestFile } from "./vary/test-body.js";
import { withAssertionsOn, withVariations } from "./vary/write-variations.js";

/** In characters. Each variation of it is a copy. */
const LARGEST_DATA = 20_000;

/** A test file goes by its path in the working tree, in either text. */
export class TestText {
  /** By their keys, for the files that have been instrumented so far. */
  readonly tables = new Map<string, SiteTable>();
  readonly #functions = new Map<string, { text: string; nodes: Map<number, FunctionNode> }>();
  readonly #instrumented = new Map<string, string | undefined>();
  readonly #latest = new Map<string, { text: string; code: string | undefined }>();
  readonly #parsed = new Map<string, TestFile | undefined>();
  /** The files of tests that the change touches, as this text has them. */
  readonly #changed = new Map<string, Buffer>();

  /** It must be made before anything is staged. */
  constructor(
    readonly name: SideName,
    readonly files: TestFiles,
    readonly moves: Moves,
    changed: ReadonlySet<string>,
  ) {
    for (const path of changed) {
      const isOwn = files.graph.files.has(path) && files.isOfTests(path);
      const bytes = isOwn && ifPresent(() => readFileSync(join(files.graph.top, path)));
      if (bytes) this.#changed.set(path, bytes);
    }
  }

  get tests(): string[] {
    return this.files.tests.map((path) => this.nameOf(path));
  }

  get changed(): string[] {
    return [...this.#changed.keys()];
  }

  nameOf(path: string): string {
    return this.moves.place(path, this.name, "new");
  }

  pathOf(name: string): string {
    return this.moves.place(name, "new", this.name);
  }

  /** What puts this text in place of a side's own. */
  replacing(own: TestText): Files {
    const added = [...this.#changed].map(
      ([path, bytes]) => [this.moves.place(path, this.name, own.name), bytes] as const,
    );
    return own === this ? new Map() : new Map([...own.changed.map((path) => [path, undefined] as const), ...added]);
  }

  /** These tests and what they use, instrumented for a side. */
  instrumented(side: SideName, tests: readonly string[]): Files {
    const { files, moves } = this;
    const wanted = files.withImporters(tests.map((name) => this.pathOf(name)));
    const paths = [...files.code].filter((path) => wanted.has(path) || !files.tests.includes(path));
    return new Map(
      paths.flatMap((path) => {
        const code = this.#instrument(path, side);
        return code === undefined ? [] : [[moves.place(path, this.name, side), code] as const];
      }),
    );
  }

  /** Undefined where it does not parse. `values` are what a run saw at each place. */
  parsed(name: string, values: ReadonlyMap<string, PlainData>): TestFile | undefined {
    const { graph } = this.files;
    const path = this.pathOf(name);
    const isProjects = (specifier: string): boolean => graph.moduleOf(specifier, path) !== undefined;
    const valueAt: TestFile["valueAt"] = (node) => values.get(placeOfValue(keyOf(path), node));
    if (!this.#parsed.has(name))
      this.#parsed.set(name, TestFile.of(path, graph.textOf(path) ?? "", isProjects, valueAt));
    return this.#parsed.get(name);
  }

  /** The small file of test data that this string of a test names. Where files have moved, the sides may disagree on it. */
  dataNamedBy(name: string, test: string): DataFile | undefined {
    const { files, moves } = this;
    const named = moves.isEmpty ? files.graph.mentionedIn(JSON.stringify(name), this.pathOf(test)) : [];
    const [path, ...others] = named.filter((each) => basename(each) === basename(name));
    if (path === undefined || others.length > 0 || isSource(path) || !files.isOfTests(path)) return undefined;
    const text = files.graph.textOf(path) ?? "";
    return text.length <= LARGEST_DATA && !/[\0\ufffd]/.test(text) ? { path, text } : undefined;
  }

  /** The files of these variations, instrumented for a side. */
  varied(side: SideName, variations: readonly TitledVariation[]): Files {
    const staged = [...new Set(variations.map(({ test }) => test.file))].flatMap((name) => {
      const [path, file] = [this.pathOf(name), this.#parsed.get(name)];
      const text =
        file &&
        withVariations(
          file,
          variations.filter(({ test }) => test.file === name),
        );
      const code = text && this.#rewrite(path, side, text, `${keyOf(path)}-varied`);
      return code ? [[this.moves.place(path, this.name, side), code] as const] : [];
    });
    const added = variations.flatMap(({ edits }) => edits.flatMap(({ file }) => file ?? []));
    return new Map([...staged, ...added.map(({ path, text }) => [path, text] as const)]);
  }

  /** Takes all other tests away from a side. One that something names must stay, and is emptied. */
  withOnly(side: SideName, tests: readonly string[], mayRemove: (path: string) => boolean): Files {
    const { files, moves } = this;
    const wanted = files.withImporters(tests.map((name) => this.pathOf(name)));
    const imported = new Set([...wanted].flatMap((path) => files.graph.linksOf(path).imports));
    const others = files.tests.filter(
      (path) => !wanted.has(path) && !(imported.has(path) && files.exportsAnything(path)),
    );
    return new Map(
      others.map((path) => [
        moves.place(path, this.name, side),
        mayRemove(path) && !imported.has(path) ? undefined : "",
      ]),
    );
  }

  /** The source of the function at a site, by the site's id. */
  functionAt(id: string): { node: FunctionNode; text: string } | undefined {
    const [key = "", index] = id.split(":");
    const path = [...this.files.code].find((each) => keyOf(each) === key);
    if (path !== undefined) this.#instrument(path, this.name);
    const { text = "", nodes } = this.#functions.get(key) ?? {};
    const node = nodes?.get(Number(index));
    return node && { node, text };
  }

  #instrument(path: string, side: SideName): string | undefined {
    const known = this.moves.isEmpty ? path : `${side} ${path}`;
    if (!this.#instrumented.has(known))
      this.#instrumented.set(known, this.#rewrite(path, side, this.files.graph.textOf(path) ?? "", keyOf(path)));
    return this.#instrumented.get(known);
  }

  #rewrite(path: string, side: SideName, text: string, key: string): string | undefined {
    const { files, moves, name } = this;
    const latest = this.#latest.get(key);
    // Both sides run the same variations, one right after the other.
    if (moves.isEmpty && latest?.text === text) return latest.code;
    const fileOf = (specifier: string): string | undefined =>
      specifier ? files.graph.moduleOf(specifier, path) : undefined;
    const respell = (specifier: string): string | undefined => {
      const [target, ...others] = files.graph.resolve(specifier, path);
      return target === undefined || others.length > 0 ? undefined : moves.respell(specifier, path, target, name, side);
    };
    const result = instrumentTest({ path, text, key, isTest: files.tests.includes(path), fileOf, respell });
    if (result) {
      const sites = result.sites.map((site) => ({ ...site, code: withAssertionsOn(site.code) }));
      this.tables.set(key, { file: this.nameOf(path), sites });
      this.#functions.set(key, { text, nodes: result.functions });
    }
    this.#latest.set(key, { text, code: result?.code });
    return result?.code;
  }
}

function keyOf(path: string): string {
  return digestOf(path).slice(0, 8);
}
