// A project in all its languages. Each accounts for its own part of the change, and has its own tests.

import type { Hunk } from "../compare/causes/hunk.js";
import type { Place } from "../compare/change/place.js";
import type { Both, Side } from "../compare/side.js";
import type { Project } from "../git/project.js";
import { Refusal } from "../model/failure.js";
import type { Suite } from "../scenarios/tests/suite.js";
import { hunksOf } from "./javascript/change/hunks/index.js";
import { type JavaScriptProject, type ProjectOptions, readGraphs, readProject } from "./javascript/project.js";
import { javascriptSuite, type SuiteOptions } from "./javascript/tests/suite.js";
import { readPython } from "./python/project.js";
import { PythonSuite } from "./python/suite.js";

export interface Languages {
  /** It also accounts for every file that no other language claims, and is the one whose functions are called. */
  javascript: JavaScriptProject;
  places: Place[];
  notes: string[];
  /** Those that the change may concern. */
  suites(options: SuiteOptions): Promise<Suite[]>;
  /** Both sides must be as they were when they were read. */
  hunks(): Hunk[];
}

export interface LanguagesOptions extends ProjectOptions {
  project: Project;
  /** Whether commands may compare what no test can, so that a missing interpreter is only worth a note. */
  hasOtherScenarios: boolean;
  hasTests: boolean;
}

export async function readLanguages(sides: Both<Side>, options: LanguagesOptions): Promise<Languages> {
  const graphs = await readGraphs(sides);
  const notes: string[] = [];
  const python = options.hasTests
    ? await readPython(sides, { ...options, texts: graphs }).catch((error) => {
        const isNeeded = !options.hasOtherScenarios && options.changes.some(({ path }) => path.endsWith(".py"));
        if (!(error instanceof Refusal) || isNeeded) throw error;
        notes.push(`${error.failure.cause}; ${error.failure.remedy}`);
        return undefined;
      })
    : undefined;
  const changes = options.changes.filter(({ path }) => !python?.claimed.has(path));
  const command = python?.ownsCommand ? [] : options.command;
  const javascript = await readProject(sides, { ...options, changes, command }, graphs);
  const places = [...javascript.change.places, ...(python?.places ?? [])];
  return {
    ...{ javascript, places, notes },
    hunks: () => [...hunksOf(javascript.change), ...(python?.hunks() ?? [])],
    suites: async (wanted) => {
      const suites = [
        javascript.change.files.length > 0 && (await javascriptSuite(sides, javascript, wanted)),
        python && python.program.length + python.others.length > 0 && new PythonSuite(sides, python, places, wanted),
      ];
      return suites.flatMap((suite) => suite || []);
    },
  };
}
