// What one [[probe]] is multiplied by: the files of `each` or the lines of `each_line`, and the values of `matrix`.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Source } from "../model/baseline.js";
import { type Failure, forOperator, repairable } from "../model/failure.js";
import { canonical, MANIFEST } from "../model/paths.js";
import type { Fallible } from "../model/run.js";
import { decodeDocument } from "../text/document-text.js";
import { sortedEntries } from "../text/order.js";
import { isUtf8Name } from "../util/file-names.js";
import { messageOf } from "../util/files.js";
import { hashOf } from "../util/hash.js";
import type { Inputs } from "./inputs.js";
import type { ProbeSpec } from "./schema.js";

/** What sets one case of a command apart from the others. */
export interface CommandCase {
  /** Its file of `each`. */
  casePath?: string;
  /** Its line of `each_line`. */
  caseLine?: string;
  /** Its value for each variable of `matrix`. */
  combination?: Readonly<Record<string, string>>;
}

export const RESTORE_INPUT = `restore it, or ask the operator to correct the path in ${MANIFEST}`;

const LONGEST_NAME = 100;
/** Linux refuses a variable of 128 KiB. */
const LINE_LIMIT = 100_000;

/** The variables that tell a command which case it is. */
export function caseVariables({ casePath, caseLine, combination }: CommandCase): Record<string, string> {
  return {
    ...combination,
    ...(casePath !== undefined && { VISE_CASE: casePath }),
    ...(caseLine !== undefined && { VISE_LINE: caseLine }),
  };
}

/** What follows the colon in a case's id, or "" for a probe without cases. Ids are stored, so this may never change. */
export function caseName({ casePath, caseLine, combination = {} }: CommandCase): string {
  const settings = sortedEntries(Object.entries(combination))
    .map(([name, value]) => `${name}=${/^[\w.+/-]+$/.test(value) ? value : JSON.stringify(value)}`)
    .join(",");
  return [casePath ?? shortened(caseLine ?? ""), shortened(settings)].filter(Boolean).join(" ");
}

/** The source of a case whose definition is in a test file. */
export function withCase(source: Source | undefined, own: CommandCase): Source | undefined {
  return source && (own.caseLine !== undefined || own.combination) ? { ...source, case: caseName(own) } : source;
}

function shortened(text: string): string {
  const characters = [...text];
  if (characters.length <= LONGEST_NAME) return text;
  // Longer than any name that is left whole, so the two cannot meet.
  return `${characters.slice(0, LONGEST_NAME - 12).join("")}…${hashOf(text).slice(-12)}`;
}

/** Why a case cannot be handed to its command, if it cannot. */
export function caseProblem({ casePath, caseLine }: CommandCase): Failure | undefined {
  if (casePath !== undefined && !isUtf8Name(casePath)) {
    const cause = "its file's name is not UTF-8, so VISE_CASE cannot hold it";
    return forOperator(cause, "rename the file, or narrow the glob of each");
  }
  if (caseLine === undefined || Buffer.byteLength(caseLine) <= LINE_LIMIT) return undefined;
  return forOperator("its line is over the 100,000 bytes that VISE_LINE can hold", "make it a file, and use each");
}

/** The distinct lines that are not blank, as they are written but for their line endings. */
export function linesOf(file: string, inputs: Inputs): Fallible<string[]> {
  const path = canonical(file);
  const refused = (cause: string, remedy: string) => ({ failure: repairable(`each_line "${file}" ${cause}`, remedy) });
  const [found] = inputs.matching(path);
  if (found === undefined) return refused("matches no file", RESTORE_INPUT);
  if (found !== path) return { failure: forOperator(`each_line "${file}" is not a single file`, "name one file") };
  let text: string;
  try {
    text = decodeDocument(readFileSync(join(inputs.root, path)));
  } catch (error) {
    return refused(`cannot be read: ${messageOf(error)}`, "make it readable, and save it as UTF-8");
  }
  if (text.includes("\0")) return refused("holds a NUL character", "remove that, or save the file as UTF-8");
  const lines = [...new Set(text.split("\n"))].filter((line) => line.trim() !== "");
  return lines.length > 0 ? { seen: lines } : refused("has only blank lines", "write one case on each line");
}

/** Known without making them, so that a vast matrix is refused at once. */
export function countCombinations({ matrix = {} }: ProbeSpec): number {
  return Object.values(matrix).reduce((product, values) => product * new Set(values).size, 1);
}

/** Without a matrix there is one, which sets nothing. */
export function combinationsOf({ matrix = {} }: ProbeSpec): CommandCase[] {
  return Object.entries(matrix).reduce<CommandCase[]>(
    (cases, [name, values]) =>
      cases.flatMap(({ combination }) =>
        [...new Set(values)].map((value) => ({ combination: { ...combination, [name]: value } })),
      ),
    [{}],
  );
}
