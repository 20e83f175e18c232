// The command that runs pytest on a side, with vise loaded into every Python process.

import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import type { Side, SideCommand } from "../../compare/side.js";
import { SYSTEM_FOLDERS } from "../../compare/sides/toolchains.js";
import { isAmong } from "../../model/paths.js";
import type { RunPlan } from "../../scenarios/tests/log.js";
import { masksOf } from "../../text/masks.js";
import { shellWord } from "../../text/shell-words.js";
import { realPathOf } from "../../util/files.js";
import { runtimeFolder } from "./helper.js";
import { versionOf } from "./interpreter.js";
import type { PythonProject } from "./project.js";

/** With the run's own plan, these make `Plan` in `runtime/vise_python/plan.py`. */
export interface PythonPlan extends RunPlan {
  isObserved: boolean;
  skipped: readonly string[];
  ofTests: readonly string[];
  owners: Record<string, string>;
}

/** Each plugin's way to stay out of it. They come after the project's own options, and so win. */
const SWITCHED_OFF = {
  pytest_xdist: "-n0",
  pytest_cov: "--no-cov",
  pytest_randomly: "-p no:randomly",
  pytest_rerunfailures: "--reruns 0",
};

/** Writes what the run needs beside its logs. */
export function pytestCommand(
  side: Side,
  python: PythonProject,
  given: PythonPlan,
  secrets: readonly string[],
): Omit<SideCommand, "seconds"> {
  const { interpreter, project, options, others } = python;
  const { top, tmp } = side.seen;
  const modules = python.modules[side.name];
  const [folder, prefixes] = [dirname(given.logs), interpreter.prefixes.flatMap((path) => [path, realPathOf(path)])];
  const plan = {
    ...{ ...given, only: given.only ?? null, variations: given.variations ?? null },
    ...{
      side: side.name,
      top,
      userTop: project.top,
      watched: others,
      names: [...modules.names],
      counted: [...modules.outlines.keys()],
    },
    environment: prefixes.filter((path) => isAmong(path, [project.top]) && path !== project.top),
  };
  writeFileSync(join(folder, "plan.json"), JSON.stringify(plan));

  // These come before any copy of the project that is installed.
  const roots = modules.files.rootsFor(python.program.map(({ paths }) => paths[side.name]));
  const userPackages = interpreter.userPackages ? [interpreter.userPackages] : [];
  const paths = [runtimeFolder(), ...roots.map((root) => join(top, root)), ...userPackages];
  const own = [
    "-p vise_python.plugin --assert=plain --maxfail=0 --continue-on-collection-errors --capture=fd --color=no",
    // A traceback parses its file again, and one with hundreds of variations is long.
    `--tb=${given.variations ? "no" : "short"}`,
    `--basetemp=${shellWord(join(tmp, "pytest"))} -o cache_dir=${shellWord(join(tmp, "pytest-cache"))}`,
    ...Object.entries(SWITCHED_OFF).flatMap(([name, option]) =>
      versionOf(interpreter, name) === undefined ? [] : option,
    ),
  ];
  const programs = dirname(interpreter.program);
  return {
    run: `PATH=${shellWord(programs)}:$PATH; export PATH; ${[interpreter.program, "-m", "pytest", ...options].map(shellWord).join(" ")} ${own.join(" ")}`,
    env: {
      ...{ PYTHONPATH: paths.join(delimiter), PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", PYTHONUTF8: "1" },
      VISE_PYTHON_PLAN: join(folder, "plan.json"),
      VISE_PYTHON_MASKS: JSON.stringify(masksOf(secrets, process.env)),
    },
    // A Python that is installed straight into the home folder must not show all that is there.
    readable: [folder, runtimeFolder(), ...prefixes, ...userPackages].filter(
      (path) =>
        !SYSTEM_FOLDERS.includes(path) &&
        path !== "/" &&
        ![project.top, homedir()].some((hidden) => isAmong(hidden, [path])),
    ),
  };
}
