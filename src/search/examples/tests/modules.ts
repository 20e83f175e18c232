// Which of a checkout's files are the project's modules, and which of them stand for an entry point.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { SubjectFunction } from "../../../calls/subject.js";
import { isTestFile, isTypeDeclaration } from "../../../coverage/file-kinds.js";
import { programsOf } from "../../../manifest/programs.js";
import { MIB } from "../../../util/files.js";
import type { PlannedFunction } from "./plan.js";
import { mayExport } from "./rewrite-module.js";

const LARGEST_MODULE = 4 * MIB;
const MODULE = /\.[cm]?[jt]sx?$/;
const NOT_PRODUCT =
  /(^|\/)(specs?|fixtures|coverage|examples?|bench(marks?)?)\/|(^|[/._-])(tests?|spec)\.\w+$|(^|\/)test-[^/]*$|^[^/]*\.(config|setup)\.\w+$/;
const BUILD_FOLDER = /^((dist|build|lib|out|esm?|cjs|umd|commonjs)\/)+/;

/** Absolute paths. Links are not followed, so none is outside the checkout. */
export function modulesIn(root: string, functions: readonly SubjectFunction[]): string[] {
  const entries = new Set(functions.map(({ file }) => resolve(root, file)));
  const walk = (folder: string): string[] =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return /^(\.|node_modules$)/.test(entry.name) ? [] : walk(path);
      if (!entry.isFile()) return [];
      return entries.has(path) || (isProduct(relative(root, path)) && statSync(path).size <= LARGEST_MODULE)
        ? path
        : [];
    });
  return walk(root);
}

function isProduct(name: string): boolean {
  const isHidden = /(^|\/)\./.test(name);
  return MODULE.test(name) && !isHidden && !isTestFile(name) && !isTypeDeclaration(name) && !NOT_PRODUCT.test(name);
}

/** Whatever its name, a file that the test script runs, or that exports nothing, is taken for a test. */
export function withoutTests(
  root: string,
  script: string,
  modules: readonly string[],
  functions: readonly PlannedFunction[],
): string[] {
  const entries = new Set(functions.flatMap((each) => each.entries));
  const programs = new Set(programsOf(root, script).map((path) => join(root, path)));
  return modules.filter((path) => entries.has(path) || (!programs.has(path) && mayExport(readFileSync(path, "utf8"))));
}

/** `dist/esm/index.min.js`, `dist/index.cjs` and `src/index.ts` are taken for forms of one module. */
export function plannedFunctions(
  root: string,
  functions: readonly SubjectFunction[],
  modules: string[],
): PlannedFunction[] {
  const stemOf = (path: string): string =>
    relative(root, path)
      .replace(BUILD_FOLDER, "")
      .replace(/^(src|source)\//, "")
      .replace(/(\.(min|esm?|umd|cjs|module|modern))*\.\w+$/, "");
  const isBuild = (path: string): boolean => BUILD_FOLDER.test(relative(root, path));
  const files = new Set(functions.map(({ file }) => resolve(root, file)));
  const formsOf = (file: string): string[] => {
    const withStem = (stem: string): string[] =>
      modules.filter((path) => path === file || (!files.has(path) && stemOf(path) === stem));
    const forms = withStem(stemOf(file));
    // A lone bundle is often named after its package.
    return files.size === 1 && forms.every(isBuild) ? [...forms, ...withStem("index")] : forms;
  };
  const forms = new Map([...files].map((file) => [file, formsOf(file)]));
  return functions.map(({ callee, path, name, file }) => {
    const entries = forms.get(resolve(root, file)) ?? [];
    const source = entries.find((entry) => !isBuild(entry));
    return { callee, path, name, entries, source };
  });
}
