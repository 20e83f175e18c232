// A project that has installed vise and Vitest, as a user's has:
//
//   const repo = await freeze(vitestProject({ "sum.test.js": 'import { probe } from "vise"; probe("sum", () => 3);' }));
//   const { exit, stdout } = await repo.vitest("run --reporter=vise");
//
// VISE_TEST_MODULES names another node_modules to take Vitest from, to run the same tests on another version.
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, inject } from "vitest";
import type { FailureReply } from "../../src/reply/outcome.js";
import type { Files } from "./folder.js";
import { sha256 } from "./manifest.js";
import { freeze, IGNORE_LINES, Project, type RunOptions } from "./project.js";
import type { Finished } from "./replies.js";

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

  /** Runs Vitest with vise's reporter, and returns its JSON reply along with what it printed. */
  async report(args = "", options?: RunOptions) {
    const outputFile = this.home.path("reply.json");
    const run = await this.vitest(
      ["run", "--reporter=vise", `--outputFile.vise=${outputFile}`, ...words(args)],
      options,
    );
    expect(this.home.exists("reply.json"), run.output).toBe(true);
    const reply = JSON.parse(this.home.read("reply.json"));
    this.home.remove("reply.json");
    return { ...run, reply };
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

/** Records the project for the first test of the run that asks, in any file, and gives every test a copy of its own. */
export function recordedOnce(files: Files): () => Promise<VitestProject> {
  const name = `${sha256(JSON.stringify(files))}.json`;
  return async () => {
    const saved = join(inject("recordings"), name);
    if (!existsSync(saved)) {
      const repo = await freeze(vitestProject(files));
      const snapshot = repo.snapshot(...repo.list().filter((name) => name !== "node_modules"));
      writeFileSync(`${saved}.${process.pid}`, JSON.stringify(snapshot));
      renameSync(`${saved}.${process.pid}`, saved);
    }
    const copy = new VitestProject();
    const original: Record<string, string> = JSON.parse(readFileSync(saved, "utf8"));
    for (const [path, bytes] of Object.entries(original)) copy.write({ [path]: Buffer.from(bytes, "latin1") });
    return copy;
  };
}

/** The text of a test file that has `probe` and Vitest's usual names at hand. Its body starts at line 3. */
export function testFile(body: string): string {
  return `import { probe } from "vise";\nimport { describe, expect, test } from "vitest";\n${body.replace(/^\n/, "")}\n`;
}

/** The text of a `vitest.config.js` with these test options. */
export function vitestConfig(test: object): string {
  return `export default ${JSON.stringify({ test })};\n`;
}

export function verdictLines(output: string): string[] {
  return output.match(/^GATE .*/gm) ?? [];
}

/** Checks the exit code, and that the run printed this verdict line and no other. */
export function expectVerdict({ exit, output }: Finished, code: number, line: string | RegExp): void {
  expect({ exit, lines: verdictLines(output) }, output).toEqual({
    exit: code,
    lines: [typeof line === "string" ? line : expect.stringMatching(line)],
  });
}

/**
 * Checks that exactly these ids failed, so that one run can hold many cases. Each pattern is matched against
 * `kind: detail`, where the kind is the failure's class, or `operator` if only the operator can repair it.
 */
export function expectFailures(reply: { failures?: Record<string, FailureReply> }, expected: Record<string, RegExp>) {
  const failures = Object.entries(reply.failures ?? {}).map(([id, failure]) => [
    id,
    `${failure.operator ? "operator" : failure.class}: ${failure.detail}`,
  ]);
  const patterns = Object.entries(expected).map(([id, pattern]) => [id, expect.stringMatching(pattern)]);
  expect(Object.fromEntries(failures)).toEqual(Object.fromEntries(patterns));
}
