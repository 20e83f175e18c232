import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { MIB, messageOf, readBounded } from "../util/files.js";
import { type FileKind, kindOf } from "./file-kinds.js";
import { type Site, sitesOf } from "./outline/sites.js";

const SIZE_LIMIT = 4 * MIB;

/** A file whose lines are asked about. It is read and parsed when first needed. */
export class SourceFile {
  readonly file: string;
  readonly kind: FileKind;
  /** Why nothing can be said of its lines. It follows the path in a sentence. */
  whyUnmeasured: string | undefined;
  #text: string | undefined;
  #sites: Site[] | undefined;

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

  get sites(): readonly Site[] {
    this.#sites ??= this.isScript ? this.#attempt("does not parse", [], () => sitesOf(this.path, this.text)) : [];
    return this.#sites;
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
