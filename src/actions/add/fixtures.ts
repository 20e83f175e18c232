import { statSync } from "node:fs";
import { isAbsolute, join, posix } from "node:path";
import { tryGit } from "../../git/git.js";
import { evidentDrivers } from "../../manifest/drivers.js";
import type { Inputs } from "../../manifest/inputs.js";
import { INTERPRETER } from "../../manifest/programs.js";
import { SOURCE } from "../../manifest/source-files.js";
import { canonical } from "../../model/paths.js";
import { simpleCommands } from "../../text/shell-words.js";
import { encodeName } from "../../util/file-names.js";

// A dependency may not change, so freezing the code under test would forbid the work. In doubt, a path is left out.
const BUILD_FILE = /(?:^|\/)(?:package\.json|tsconfig[^/]*\.json|Cargo\.toml|go\.mod|pyproject\.toml|Makefile)$/;
const SOURCE_FOLDER = /^(?:src|lib|bin|dist|build)(?:\/|$)/;
const FIXTURE_FOLDER = /(?:^|\/)_*(?:fixtures?|testdata|cases|samples|inputs)_*\//;
const PREFIX = /^(?:\w+=.*|env|exec|time|npx|if|then|else|do|!|\{)$/s;

/** The drivers that a command runs, and the data files, folders and globs that it names. */
export async function fixturesOf(run: string, inputs: Inputs): Promise<string[]> {
  const named = [...new Set(operandsOf(run).map(canonical))].filter((path) => isData(path, inputs));
  const fixtures: string[] = [];
  for (const path of new Set([...evidentDrivers(inputs.root, run), ...named])) {
    // What git ignores is built or written, and another clone may not have it.
    // git also refuses the question for a path in a submodule or behind a link, which is no reason to leave it out.
    const { exit } = await tryGit(inputs.root, "check-ignore", "--quiet", "--", path);
    if (exit !== 0) fixtures.push(path);
  }
  return fixtures;
}

/** The words that may name something read: no program, no interpreter's script and no target of `>`. */
function operandsOf(run: string): string[] {
  const operands: string[] = [];
  for (const { words, inputs } of simpleCommands(run)) {
    operands.push(...inputs);
    const [program = "", ...rest] = words.slice(words.findIndex((word) => !PREFIX.test(word)));
    // From here on, paths no longer start at the project root.
    if (program === "cd") break;
    const script = INTERPRETER.test(posix.basename(program)) ? rest.findIndex((word) => !word.startsWith("-")) : -1;
    operands.push(...rest.filter((_, index) => index !== script).map((word) => word.replace(/^[\w-]+=@?|^@/, "")));
  }
  return operands.map((word) => word.replace(/^\$\{?VISE_ROOT\}?\//, ""));
}

function isData(path: string, inputs: Inputs): boolean {
  if (isAbsolute(path) || /^(?:\.\.?(?:\/|$)|[-!]|\*+$|\.git\b|\.vise\b|vise\.(?:toml|lock)$)|[$\n]/.test(path))
    return false;
  if (path.split("/").some((name) => Buffer.byteLength(name) > 255) || path.length > 1000) return false;
  const files = inputs.matching(path);
  return files.length > 0 && files.every((file) => !inputs.artifacts.has(file) && !isCode(file, inputs.root));
}

function isCode(file: string, root: string): boolean {
  if (FIXTURE_FOLDER.test(file)) return false;
  const isProgram = posix.extname(file) === "" && (statSync(encodeName(join(root, file))).mode & 0o100) !== 0;
  return isProgram || SOURCE.test(file) || BUILD_FILE.test(file) || SOURCE_FOLDER.test(file);
}
