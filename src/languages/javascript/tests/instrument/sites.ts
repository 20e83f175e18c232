import type { Node } from "@babel/types";
import { clip } from "../../../../text/phrases.js";
import type { Site } from "../../protocol.js";

const LONGEST_CODE = 160;

/** The sites of one test file. */
export class SiteList {
  readonly all: Site[] = [];
  /** For each test, how often it has used each name. */
  readonly #uses = new Map<Node | undefined, Map<string, number>>();

  constructor(
    readonly key: string,
    readonly text: string,
  ) {}

  /** Gives the site's id, as a string literal. `test` is the function that it is in. */
  add({ node }: { node: Node }, given: Partial<Site>, test?: Node): string {
    const code = this.codeOf(node);
    const name = given.name ?? code;
    const uses = this.#uses.get(test) ?? new Map<string, number>();
    const use = `${node.type} ${name}`;
    const count = (uses.get(use) ?? 0) + 1;
    this.#uses.set(test, uses.set(use, count));
    this.all.push({
      line: node.loc?.start.line ?? 1,
      code,
      ...given,
      name: test && count > 1 ? `${name} (${count})` : name,
    });
    return `"${this.key}:${this.all.length - 1}"`;
  }

  /** On one line, and without what only declares a variable. */
  codeOf(node: Node): string {
    const [only, ...others] = node.type === "VariableDeclaration" ? node.declarations : [];
    const shown = (others.length === 0 && only?.init) || node;
    const source = this.text.slice(shown.start ?? 0, Math.min(shown.end ?? 0, (shown.start ?? 0) + 10 * LONGEST_CODE));
    return clip(
      source
        .replace(/\s*\n\s*(?=[.)])|(?<=\()\s*\n\s*/g, "")
        .replace(/\s*\n\s*/g, " ")
        .replace(/;$/, ""),
      LONGEST_CODE,
    );
  }
}
