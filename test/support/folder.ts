import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** Paths and their content. Text that starts with `#!` becomes an executable. */
export type Files = Record<string, string | Uint8Array>;

export class Folder {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
    mkdirSync(root, { recursive: true });
  }

  path(name: string): string {
    return join(this.root, name);
  }

  write(files: Files): void {
    for (const [name, content] of Object.entries(files)) {
      const isScript = typeof content === "string" && content.startsWith("#!");
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content, { mode: isScript ? 0o755 : 0o644 });
    }
  }

  /** Throws when `from` is absent, so that a scenario cannot pass on an edit that never happened. */
  replace(name: string, from: string | RegExp, to: string): void {
    const before = this.read(name);
    const after = before.replace(from, () => to);
    if (after === before) throw new Error(`Replacing ${from} changed nothing in ${name}:\n${before}`);
    this.write({ [name]: after });
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  /** The lines of a log that probes append to; none while it does not exist. */
  lines(name: string): string[] {
    return this.exists(name) ? this.read(name).split("\n").filter(Boolean) : [];
  }

  list(name = "."): string[] {
    return this.exists(name) ? readdirSync(this.path(name)).sort() : [];
  }

  exists(name: string): boolean {
    return existsSync(this.path(name));
  }

  remove(name: string): void {
    rmSync(this.path(name), { recursive: true });
  }

  /** The exact bytes of every file at or under these paths, to prove later that nothing was touched. */
  snapshot(...names: string[]): Record<string, string> {
    const entries = names
      .filter((name) => this.exists(name))
      .flatMap((name) =>
        statSync(this.path(name)).isDirectory()
          ? Object.entries(this.snapshot(...this.list(name).map((child) => join(name, child))))
          : [[name, readFileSync(this.path(name), "latin1")]],
      );
    return Object.fromEntries(entries);
  }

  /** Every file here, ready to be written somewhere else. */
  files(): Files {
    const entries = Object.entries(this.snapshot("."));
    return Object.fromEntries(entries.map(([path, bytes]) => [path, Buffer.from(bytes, "latin1")]));
  }
}

/** An empty folder that is removed when the current test ends. */
export function temporaryFolder(): Folder {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "scenario-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  return new Folder(root);
}
