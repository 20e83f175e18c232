import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { MIB, messageOf, readBounded } from "../util/files.js";
import { type FileKind, kindOf } from "./file-kinds.js";
import { type Outline, outlineOf, type Site } from "./outline/sites.js";

const SIZE_LIMIT = 4 * MIB;
const NO_OUTLINE: Outline = { sites: [], scopes: [] };

/** A file whose lines are asked about. It is read and parsed when first needed. */
export class SourceFile {
  readonly file: string;
  readonly kind: FileKind;
  /** Why nothing can be said of its lines. It follows the path in a sentence. */
  whyUnmeasured: string | undefined;
  readonly #compiledSites: Pick<Site, "line" | "loading">[] = [];
  readonly #compiledNumbers = new Map<string, number>();
  #text: string | undefined;
  #outline: Outline | undefined;

  constructor(
    root: string,
    readonly path: string,
    /** Without it, every line. */
    readonly lines?: ReadonlySet<number> | undefined,
  ) {
    this.file = join(root, path);
    this.kind = kindOf(path, firstLineOf(this.file));
  }

  get isScript(): boolean {
    return this.kind === "javascript" || this.kind === "typescript";
  }

  /** Without a byte-order mark. */
  get text(): string {
    this.#text ??= this.#attempt("cannot be read", "", () =>
      new TextDecoder().decode(readBounded(this.file, SIZE_LIMIT)),
    );
    return this.#text;
  }

  get outline(): Outline {
    if (!this.isScript) return NO_OUTLINE;
    this.#outline ??= this.#attempt("does not parse", NO_OUTLINE, () => outlineOf(this.path, this.text));
    return this.#outline;
  }

  /** A file that is no script, such as a component, has those that its compiled forms have shown so far. */
  get sites(): readonly Pick<Site, "line" | "loading">[] {
    return this.isScript ? this.outline.sites : this.#compiledSites;
  }

  /** The number of the site at a place to which compiled code maps back. */
  compiledSite(line: number, column: number, loading: boolean): number {
    const key = `${line}:${column}`;
    const number = this.#compiledNumbers.get(key) ?? this.#compiledSites.push({ line, loading }) - 1;
    this.#compiledNumbers.set(key, number);
    return number;
  }

  asks(line: number): boolean {
    return this.lines?.has(line) ?? true;
  }

  #attempt<Value>(trouble: string, otherwise: Value, work: () => Value): Value {
    try {
      return work();
    } catch (error) {
      this.whyUnmeasured ??= `${trouble}: ${messageOf(error)}`;
      return otherwise;
    }
  }
}

function firstLineOf(file: string): string {
  const [descriptor, head] = [openSync(file, "r"), Buffer.alloc(128)];
  try {
    return head.toString("utf8", 0, readSync(descriptor, head)).split("\n")[0] ?? "";
  } finally {
    closeSync(descriptor);
  }
}
