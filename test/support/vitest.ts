// A project that has installed vise and Vitest, as a user's has:
//
//   const repo = await freeze(vitestProject({ "sum.test.js": 'import { probe } from "vise"; probe("sum", () => 3);' }));
//   const { exit, stdout } = await repo.vitest("run --reporter=vise");
//
// VISE_TEST_MODULES names another node_modules to take Vitest from, to run the same tests on another version.
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { inject } from "vitest";
import type { Files } from "./folder.js";
import { IGNORE_LINES, Project, type RunOptions } from "./project.js";

export const OWN_MODULES = fileURLToPath(new URL("../../node_modules", import.meta.url));
const VITEST_MODULES = resolve(process.env.VISE_TEST_MODULES || OWN_MODULES);
const VITEST_PACKAGES = ["vitest", "vite", "@vitest/coverage-v8", "@vitest/ui"];

const words = (args: string | string[]) => (typeof args === "string" ? args.split(" ").filter(Boolean) : args);

export class VitestProject extends Project {
  constructor() {
    super();
    // A copy, not a link: from a link, vise would import this checkout's Vitest instead of the project's.
    cpSync(inject("packedVise"), this.path("node_modules/vise"), { recursive: true });
    for (const name of VITEST_PACKAGES) this.link(name, join(VITEST_MODULES, name));
  }

  /** Makes the package in that folder importable by this name. */
  link(name: string, folder: string): void {
    const path = this.path(join("node_modules", name));
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(folder, path);
  }

  /** Starts the installed vise, which `vise()` and `json()` then use too. */
  override start(args: string | string[], options?: RunOptions) {
    return this.spawn(process.execPath, [this.path("node_modules/vise/dist/bin/vise.cjs"), ...words(args)], options);
  }

  /** Starts Vitest in the background. */
  startVitest(args: string | string[], options?: RunOptions) {
    const env = { NO_COLOR: "1", ...options?.env };
    return this.spawn(process.execPath, [this.path("node_modules/vitest/vitest.mjs"), ...words(args)], {
      ...options,
      env,
    });
  }

  vitest(args: string | string[], options?: RunOptions) {
    return this.startVitest(args, options).finished;
  }
}

/** A repository with these files in its first commit. Unless they say otherwise, its manifest has only `[vitest]`. */
export function vitestProject(files: Files = {}): VitestProject {
  const repo = new VitestProject();
  repo.git("init", "--quiet", "--template=");
  repo.commit({
    ".gitignore": `${IGNORE_LINES}node_modules/\ncoverage/\nout/\n`,
    "package.json": '{ "private": true, "type": "module", "devDependencies": { "vise": "*", "vitest": "*" } }\n',
    "vise.toml": "[vise]\nversion = 1\n\n[vitest]\n",
    ...files,
  });
  return repo;
}
