import { join } from "node:path";
import { parse, TomlError } from "smol-toml";
import type * as v from "valibot";
import { forOperator, Refusal } from "../model/failure.js";
import { decodeDocument, hasConflictMarkers } from "../text/document-text.js";
import { clip } from "../text/phrases.js";
import { errorCode, MIB, messageOf, readBounded } from "../util/files.js";
import { type KeyPath, lineFinder } from "./key-lines.js";
import { validate } from "./validate.js";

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
    return validate(schema, this.#parse(), ({ path, cause, remedy }) => this.errorAt(path, cause, remedy));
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
      throw hasConflictMarkers(this.text)
        ? this.#errorOn(
            lines.length,
            "it holds a merge conflict",
            "the operator runs `vise merge`, or resolves it by hand",
          )
        : this.#errorOn(lines.length, `invalid TOML (${reason}) at: ${line}`, "correct that line");
    }
  }

  #errorOn(line: number, problem: string, remedy: string): Refusal {
    return new Refusal("manifest", forOperator(`${this.name}:${line}: ${problem}`, remedy));
  }
}
