import { join } from "node:path";
import { parse, TomlError } from "smol-toml";
import * as v from "valibot";
import { errorCode, MIB, messageOf, readBounded } from "../files.js";
import { decodeDocument } from "../text/decode.js";
import { clip } from "../text/phrases.js";
import { nearest } from "../text/suggest.js";
import { forOperator, Refusal } from "../verdict/failure.js";
import { type KeyPath, lineFinder } from "./lines.js";

const SIZE_LIMIT = 8 * MIB;

/** A TOML file of the user's, which can point at its own lines. */
export class TomlDocument {
  #findLine: ((path: KeyPath) => number) | undefined;

  constructor(
    readonly name: string,
    readonly text: string,
  ) {}

  static read(root: string, name: string): TomlDocument | undefined {
    try {
      const bytes = readBounded(join(root, name), SIZE_LIMIT);
      return bytes && new TomlDocument(name, decodeDocument(bytes));
    } catch (error) {
      const failure =
        errorCode(error) === "ERR_ENCODING_INVALID_ENCODED_DATA"
          ? forOperator(`${name} is not UTF-8 text`, "save it as UTF-8")
          : forOperator(`${name} cannot be read: ${messageOf(error)}`, "make it a readable file within the limit");
      throw new Refusal("manifest", failure);
    }
  }

  lineOf(path: KeyPath): number {
    this.#findLine ??= lineFinder(this.text);
    return this.#findLine(path);
  }

  errorAt(path: KeyPath, problem: string, remedy = "correct that line"): Refusal {
    return this.#errorOn(this.lineOf(path), problem, remedy);
  }

  validate<Schema extends v.GenericSchema>(schema: Schema): v.InferOutput<Schema> {
    const data = this.#parse();
    const result = v.safeParse(schema, data);
    if (result.success) return result.output;
    // A misspelt key is also a missing one, and the misspelling is the better thing to hear about.
    throw this.#explain(schema, result.issues.find(isUnknownKey) ?? result.issues[0]);
  }

  #parse(): unknown {
    try {
      return parse(this.text);
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      const reason = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
      // Something left open is noticed only past the last line.
      const lines = this.text.trimEnd().split("\n").slice(0, error.line);
      const line = clip(lines.at(-1)?.trim() ?? "", 80);
      const problem = /^<{7} /m.test(this.text) ? "it holds a merge conflict" : `invalid TOML (${reason}) at: ${line}`;
      throw this.#errorOn(lines.length, problem, "correct that line");
    }
  }

  #explain(schema: v.GenericSchema, issue: v.BaseIssue<unknown>): Refusal {
    const path = (issue.path ?? []).map(({ key }) => (typeof key === "number" ? key : String(key)));
    const keys = path.filter((key) => typeof key === "string");
    const name = clip(keys.join("."), 100);
    if (isUnknownKey(issue)) {
      const guess = nearest(keys.at(-1) ?? "", knownKeys(schema, keys.slice(0, -1)));
      return this.errorAt(path, `unknown key ${name}`, `remove it, or use the nearest known key, "${guess}"`);
    }
    if (issue.input !== undefined) return this.errorAt(path, `${name} ${clip(issue.message, 300)}`);
    return this.errorAt(path, `${name} is missing`, name === "vise" ? "start with [vise] and version = 1" : "add it");
  }

  #errorOn(line: number, problem: string, remedy: string): Refusal {
    return new Refusal("manifest", forOperator(`${this.name}:${line}: ${problem}`, remedy));
  }
}

function isUnknownKey(issue: v.BaseIssue<unknown>): boolean {
  return issue.type === "strict_object" && issue.expected === "never";
}

/** The parts of a valibot schema that lead to other schemas. */
interface SchemaNode {
  type: string;
  entries?: Record<string, SchemaNode>;
  wrapped?: SchemaNode;
  item?: SchemaNode;
  options?: SchemaNode[];
}

function knownKeys(node: SchemaNode | undefined, [key, ...rest]: readonly string[]): string[] {
  if (node?.entries) return key === undefined ? Object.keys(node.entries) : knownKeys(node.entries[key], rest);
  const inner = node?.options ?? [node?.wrapped ?? node?.item].filter((schema) => schema !== undefined);
  return inner.flatMap((schema) => knownKeys(schema, key === undefined ? [] : [key, ...rest]));
}
