// The program's source on one side: who imports whom, and which files have been given counters.

import { posix } from "node:path";
import { type Witness, witnessOf } from "../../../compare/change/place.js";
import type { SideName } from "../../../compare/side.js";
import { isTypeDeclaration } from "../../../coverage/file-kinds.js";
import { append } from "../../../util/lists.js";
import type { Insertions } from "../insertions.js";
import type { ModuleGraph } from "../source/module-graph.js";
import { isSource } from "../source/scripts.js";
import { SourceFile } from "../source/source-file.js";
import type { TestFiles } from "../tests/test-files.js";

type Addition = (insertions: Insertions) => void;

interface Counted {
  first: number;
  additions: Addition[];
  reports: Map<number, string[]>;
}

/** A string, or a part of a path in one. */
const NAME_IN_STRING = /(?<=["'`/])[\w.-]+(?=["'`/?])/g;

export class SideSources {
  readonly graph: ModuleGraph;
  /** The source files that are no part of the tests. */
  readonly program: string[];
  readonly #files = new Map<string, SourceFile | undefined>();
  readonly #counted = new Map<SourceFile, Counted>();
  #importers: Map<string, string[]> | undefined;
  #names: Set<string> | undefined;
  #counters = 0;

  constructor(
    readonly name: SideName,
    readonly tests: TestFiles,
  ) {
    this.graph = tests.graph;
    this.program = [...this.graph.files].filter(
      (path) => isSource(path) && !isTypeDeclaration(path) && !tests.isOfTests(path),
    );
  }

  /** Undefined where it is missing or does not parse. */
  fileAt(path: string): SourceFile | undefined {
    if (!this.#files.has(path)) {
      const text = this.graph.textOf(path);
      this.#files.set(path, text === undefined ? undefined : SourceFile.of(path, text));
    }
    return this.#files.get(path);
  }

  /** Tests are among them. */
  importersOf(path: string): readonly string[] {
    if (!this.#importers) {
      this.#importers = new Map();
      for (const file of this.graph.files)
        for (const target of this.graph.linksOf(file).imports) append(this.#importers, target, file);
    }
    return this.#importers.get(path) ?? [];
  }

  /** Whether the program's text names this file, or the folder of data that it is in. */
  names(path: string): boolean {
    const folder = posix.dirname(path);
    const isOfData = !/^(\.|docs?)$|^\./.test(folder) && !this.program.some((each) => each.startsWith(`${folder}/`));
    this.#names ??= new Set(this.program.flatMap((each) => this.graph.textOf(each)?.match(NAME_IN_STRING) ?? []));
    return this.#names.has(posix.basename(path)) || (isOfData && this.#names.has(posix.basename(folder)));
  }

  /** From now on the file is among those that get counters. */
  witness(file: SourceFile, counter: number): Witness {
    return witnessOf.counter(this.name, this.#entryOf(file).first + counter);
  }

  add(file: SourceFile, addition: Addition): void {
    this.#entryOf(file).additions.push(addition);
  }

  /** The expression runs whenever this counter does. */
  report(file: SourceFile, counter: number, expression: string): void {
    const { reports } = this.#entryOf(file);
    if (!reports.get(counter)?.includes(expression)) append(reports, counter, expression);
  }

  /** The text of each file that has a witness, by its path. */
  counted(): Map<string, string> {
    return new Map(
      [...this.#counted].map(([file, { first, additions, reports }]) => [
        file.path,
        file.counted(first, additions, reports),
      ]),
    );
  }

  #entryOf(file: SourceFile): Counted {
    const entry = this.#counted.get(file) ?? { first: this.#counters, additions: [], reports: new Map() };
    if (!this.#counted.has(file)) this.#counters += file.counters;
    this.#counted.set(file, entry);
    return entry;
  }
}
