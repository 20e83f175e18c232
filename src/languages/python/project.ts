// What vise knows of the Python in a project before anything runs: its interpreter, its tests, and its part of the change.

import { readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { editedFile, fileHunks } from "../../compare/causes/file-hunks.js";
import type { Hunk } from "../../compare/causes/hunk.js";
import { filePlaces } from "../../compare/change/file-places.js";
import type { ChangedFile, Place } from "../../compare/change/place.js";
import { type Both, onBoth, SIDE_NAMES, type Side } from "../../compare/side.js";
import type { FileChange } from "../../git/changes.js";
import { git, records } from "../../git/git.js";
import type { Project } from "../../git/project.js";
import { findProgram } from "../../util/programs.js";
import { type Role, roleOf } from "./changed-files.js";
import { isPython, PythonFiles, type Texts } from "./files.js";
import { findInterpreter, type Interpreter } from "./interpreter.js";
import { Modules } from "./modules.js";
import { settingsPlaces } from "./settings-places.js";
import { type ChangedUnit, changedUnits, sourcePlaces } from "./source-places.js";

export interface PythonProject {
  project: Project;
  interpreter: Interpreter;
  /** For pytest. */
  options: readonly string[];
  /** Whether the user's test command is pytest, and so is no other language's. */
  ownsCommand: boolean;
  modules: Both<Modules>;
  /** The paths of the change that it accounts for. */
  claimed: Set<string>;
  /** The changed modules of the program, and the changed files of the tests. */
  program: ChangedFile[];
  ofTests: ChangedFile[];
  /** The rest of the change, which its code may read. */
  others: string[];
  units: ChangedUnit[];
  places: Place[];
  /** What a build has left in the user's packages, which git ignores. */
  built: Map<string, Buffer>;
  hunks(): Hunk[];
}

export interface PythonRequest {
  project: Project;
  changes: readonly FileChange[];
  command: readonly string[];
  texts: Both<Texts>;
}

const BUILT = ["*.so", "*/_version.py", "*/version.py", "*/__version__.py"];

/** Undefined where it has no Python tests, or no change that they could feel. A `Refusal` says why they cannot run. */
export async function readPython(
  sides: Both<Side>,
  { project, changes, command, texts }: PythonRequest,
): Promise<PythonProject | undefined> {
  const files = onBoth((side) => new PythonFiles(texts[side], project.prefix));
  if (SIDE_NAMES.every((side) => files[side].tests.length === 0)) return undefined;
  const all = changes.map(({ path, renamedFrom }): ChangedFile => {
    const paths = { old: renamedFrom ?? path, new: path };
    return { paths, texts: onBoth((side) => texts[side].textOf(paths[side])) };
  });
  const roles = new Map(all.map((file) => [file, roleOf(file, files)]));
  if ([...roles.values()].every((role) => role === "unrelated")) return undefined;

  const at = command.findIndex((word) => /^py\.?test$/.test(basename(word)));
  const interpreter = findInterpreter(project, at < 0 ? undefined : programIn(command.slice(0, at + 1), project));
  const built = await builtFiles(project, files.new);
  const hasExtension = [...built.keys()].some((path) => path.endsWith(".so"));
  const settings = new Map(all.map((file) => [file, settingsPlaces(file, hasExtension)]));
  const withRole = (role: Role): ChangedFile[] => all.filter((file) => roles.get(file) === role && !settings.get(file));
  const [program, ofTests, data] = [withRole("program"), withRole("tests"), withRole("data")];
  const own = [
    ...all.filter((file) => settings.get(file)),
    ...program,
    ...data,
    ...ofTests.filter(({ paths }) => isPython(paths.new)),
  ];
  const claimed = new Set(own.map(({ paths }) => paths.new));

  const modules = onBoth((side) => new Modules(side, files[side], interpreter));
  for (const side of SIDE_NAMES) modules[side].read(program.map(({ paths }) => paths[side]));
  const units = program.flatMap((file) => changedUnits(file, modules));
  const tops = onBoth((side) => sides[side].top);
  return {
    ...{ project, interpreter, modules, claimed, program, ofTests, units, built },
    ...{ options: at < 0 ? [] : command.slice(at + 1), ownsCommand: at >= 0 },
    others: [...data, ...withRole("other")].map(({ paths }) => paths.new),
    places: [
      ...sourcePlaces(program, units, modules),
      ...data.flatMap((file) => filePlaces(file, true)),
      ...[...settings.values()].flatMap((places) => places ?? []),
    ],
    hunks: () => [...program, ...data].flatMap((file) => fileHunks(editedFile(file, tops))),
  };
}

/** The Python of `python -m pytest` or `.venv/bin/pytest`. One that a tool starts, as in `uv run pytest`, has to be found. */
function programIn([first = "", ...rest]: readonly string[], { root }: Project): string | undefined {
  const named = rest.length === 0 && first.includes("/") ? join(dirname(first), "python") : first;
  if (!basename(named).startsWith("python")) return undefined;
  return named.includes("/") ? resolve(root, named) : (findProgram(named) ?? named);
}

/** A package that is installed in place has its version and its extensions there. */
async function builtFiles({ top }: Project, files: PythonFiles): Promise<Map<string, Buffer>> {
  const packages = new Set(files.program.filter((path) => path.endsWith("/__init__.py")).map(dirname));
  const outermost = [...packages].filter((folder) => !packages.has(dirname(folder)));
  const patterns = outermost.flatMap((folder) =>
    BUILT.map((pattern) => folder + (pattern.startsWith("*/") ? pattern : `/${pattern}`)),
  );
  const listed =
    patterns.length > 0
      ? await git(top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", ...patterns)
      : "";
  return new Map(records(listed).map((path) => [path, readFileSync(join(top, path))]));
}
