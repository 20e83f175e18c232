// Finds the Python that a project's tests run under. Nothing is installed or written there.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../../git/project.js";
import { forOperator, Refusal } from "../../model/failure.js";
import { tailOf } from "../../text/phrases.js";
import { findProgram } from "../../util/programs.js";

export interface Interpreter {
  program: string;
  version: [number, number];
  /** The environment, and the installation that it was made from. */
  prefixes: string[];
  /** The packages of the user's own account, where this Python uses them. */
  userPackages: string | null;
  /** The installed packages with their versions. */
  packages: string[];
}

const OLDEST = { python: 10, pytest: 7 };
const DESCRIBE = `
import json, os, site, sys
user = site.ENABLE_USER_SITE and os.path.isdir(site.getusersitepackages()) and site.getusersitepackages() or None
names = [name for folder in sys.path[1:] if os.path.isdir(folder) for name in os.listdir(folder)]
packages = sorted(name.lower().rsplit(".", 1)[0] for name in names if name.endswith((".dist-info", ".egg-info")))
prefixes = [sys.prefix, sys.base_prefix]
print(json.dumps(dict(program=sys.executable, version=sys.version_info[:2], prefixes=prefixes, userPackages=user, packages=packages)))`;
const ELSEWHERE = "activate the project's environment, or make it in .venv";

/** It throws a `Refusal` that says what is missing. `named` is the program of a test command. */
export function findInterpreter(project: Project, named: string | undefined): Interpreter {
  const program = named ?? programOf(project);
  if (!program)
    throw refusal(
      "there is no Python on PATH or in .venv, so the Python tests cannot run",
      `install Python, and ${ELSEWHERE}`,
    );
  const { stdout, stderr, status, error } = spawnSync(program, ["-B", "-c", DESCRIBE], {
    cwd: project.root,
    encoding: "utf8",
  });
  if (status !== 0) throw refusal(`${program} does not start (${error?.message ?? tailOf(stderr, 1)})`, ELSEWHERE);
  const found: Interpreter = JSON.parse(tailLine(stdout));
  const [major, minor] = found.version;
  if (major < 3 || minor < OLDEST.python)
    throw refusal(
      `${found.program} is Python ${major}.${minor}, and vise needs 3.${OLDEST.python} or later`,
      `use a newer one, and ${ELSEWHERE}`,
    );
  const pytest = versionOf(found, "pytest");
  const install = `\`${found.program} -m pip install --upgrade pytest\``;
  if (pytest === undefined)
    throw refusal(`pytest is not installed for ${found.program}`, `${ELSEWHERE}, or run ${install}`);
  if (pytest < OLDEST.pytest)
    throw refusal(`vise needs pytest ${OLDEST.pytest} or later, and ${found.program} has ${pytest}`, `run ${install}`);
  return found;
}

/** The major version of an installed package. */
export function versionOf({ packages }: Interpreter, name: string): number | undefined {
  const version = packages.map((each) => new RegExp(`^${name}-(\\d+)`).exec(each)?.[1]).find(Boolean);
  return version === undefined ? undefined : Number(version);
}

function programOf({ root, top }: Project): string | undefined {
  const { VIRTUAL_ENV, UV_PROJECT_ENVIRONMENT, CONDA_PREFIX } = process.env;
  const inFolders = (...folders: (string | undefined)[]): string | undefined =>
    folders.map((folder) => folder && join(folder, "bin/python")).find((path) => path && existsSync(path));
  const own = [root, top].flatMap((folder) => [".venv", "venv", "env"].map((name) => join(folder, name)));
  return (
    inFolders(VIRTUAL_ENV, UV_PROJECT_ENVIRONMENT, ...own) ??
    inFolders(poetryFolder(root), CONDA_PREFIX) ??
    findProgram("python3") ??
    findProgram("python")
  );
}

function poetryFolder(root: string): string | undefined {
  const poetry = existsSync(join(root, "poetry.lock")) && findProgram("poetry");
  return poetry
    ? spawnSync(poetry, ["env", "info", "--path"], { cwd: root, encoding: "utf8" }).stdout?.trim()
    : undefined;
}

/** What an environment prints as it starts comes before the answer. */
function tailLine(output: string): string {
  return output.trimEnd().split("\n").at(-1) ?? "";
}

function refusal(cause: string, remedy: string): Refusal {
  return new Refusal("@python", forOperator(cause, remedy));
}
