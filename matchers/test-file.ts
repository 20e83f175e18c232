import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { File } from "@vitest/runner";
import { readLockfile } from "../src/baseline/load.js";
import { parseLockfileFor } from "../src/baseline/read-lockfile.js";
import { Inputs } from "../src/manifest/inputs.js";
import { requireManifest } from "../src/manifest/manifest.js";
import type { Baseline, Declaration, FrozenProbe } from "../src/model/baseline.js";
import type { Failure } from "../src/model/failure.js";
import { MANIFEST } from "../src/model/paths.js";
import { CURRENT_RULES, type RulesVersion, rulesOf } from "../src/model/rules.js";
import type { Fallible, Run } from "../src/model/run.js";
import { inProject, type WorkerConfig } from "../src/probes/vitest/protocol.js";
import { refusalOf } from "../src/reply/errors.js";
import { Secrets } from "../src/secrets/secrets.js";
import { PLATFORM } from "../src/util/platform.js";
import { judgeSingleRun, UNRECORDED } from "../src/verdict/judge.js";
import { caseTitles } from "./case-titles.js";
import { titleOf } from "./task-notes.js";
import { injectWorkerConfig, testsOfVitest } from "./vitest-internals.js";

type Settings = Pick<WorkerConfig, "stubs" | "keep" | "env" | "serializers">;

const files = new WeakMap<File, TestFile>();

/** A test file's place in its vise project. It is made anew each time the file is collected. */
export class TestFile {
  readonly workerConfig: WorkerConfig | undefined;
  readonly root: string;
  /** From the project root. */
  readonly path: string;
  readonly inputs: Inputs;
  readonly secrets: Secrets;
  /** Who first used each id, and where. */
  readonly claims = new Map<string, { owner: object; site: Error }>();
  #settings: Settings | undefined;
  #frozen: Fallible<Baseline> | undefined;

  static of(file: File): TestFile {
    const testFile = files.get(file) ?? new TestFile(file);
    files.set(file, testFile);
    return testFile;
  }

  private constructor(readonly file: File) {
    this.workerConfig = injectWorkerConfig();
    this.root = this.workerConfig?.root ?? rootFor(dirname(file.filepath));
    this.path = relative(this.root, file.filepath);
    this.inputs = new Inputs(this.root, new Set());
    this.secrets = new Secrets(this.root);
  }

  get settings(): Settings {
    this.#settings ??= this.workerConfig ?? settingsOf(this.root);
    return this.#settings;
  }

  /** This file's entries that are being replayed. A recording has none. */
  get recorded(): Baseline["probes"] {
    return (this.workerConfig?.mode === "record" ? undefined : this.#baseline().seen?.probes) ?? new Map();
  }

  rulesOf(id: string): RulesVersion {
    const { recorded } = this;
    return recorded.size === 0 ? CURRENT_RULES : rulesOf(recorded, this.recordedId(id));
  }

  entryOf(id: string): FrozenProbe | undefined {
    const { recorded } = this;
    return recorded.size === 0 ? undefined : recorded.get(this.recordedId(id));
  }

  /** The files for which `probe.files` declares a probe under this name. */
  casesOf(name: string, glob: string): string[] {
    const recorded = new Set<string>();
    for (const [id, { deps }] of this.recorded) {
      for (const path of deps.keys()) if (id.includes(` > ${name} > ${path}`)) recorded.add(path);
    }
    return this.inputs.cases(glob, (path) => recorded.has(path));
  }

  /** The titles for `probe.each`. A case that is recorded under rules 1 keeps the one that Vitest gave it. */
  titlesOf(template: string, cases: readonly unknown[]): string[] {
    const titles = caseTitles(template, cases);
    const { recorded } = this;
    if (![...recorded.values()].some(({ rules }) => rules === 1)) return titles;
    const former = testsOfVitest(template, cases);
    return titles.map((title, index) => {
      const test = former[index];
      if (!test) return title;
      const rulesUnder = (name: string): RulesVersion | undefined =>
        recorded.get(this.recordedId(titleOf(this.path, { ...test, name })))?.rules;
      return rulesUnder(test.name) === 1 && (rulesUnder(title) ?? 1) === 1 ? test.name : title;
    });
  }

  /** What the gate would say of this run, unless it passes. */
  judge(recordedId: string, declaration: Declaration, run: Run): Failure | undefined {
    const { seen: baseline, failure } = this.#baseline();
    const toolChanges = this.workerConfig?.toolChanges;
    return failure ?? judgeSingleRun(recordedId, declaration, run, { baseline, platform: PLATFORM, toolChanges });
  }

  /** Why no probe can be judged: the baseline is missing or cannot be read. */
  get baselineFailure(): Failure | undefined {
    return this.#baseline().failure;
  }

  /** An id as the baseline has it: with the Vitest project, where this file was recorded in several. */
  recordedId(id: string): string {
    const specific = inProject(id, this.file.projectName ?? "");
    const probes = this.#baseline().seen?.probes;
    const [first] = probes?.values() ?? [];
    return first?.source?.project === undefined ? id : specific;
  }

  #baseline(): Fallible<Baseline> {
    try {
      if (this.#frozen) return this.#frozen;
      const text = readLockfile(this.root);
      this.#frozen = text === undefined ? { failure: UNRECORDED } : { seen: parseLockfileFor(text, this.path) };
    } catch (error) {
      this.#frozen = { failure: refusalOf(error).failure };
    }
    return this.#frozen;
  }
}

/** In plain Vitest, where nobody tells a worker the settings or the root. */
export function settingsOf(root: string): Settings {
  const { stubs, vise, vitest, values } = requireManifest(root);
  return { stubs, keep: vise.keep, env: vitest?.env ?? {}, serializers: values.serializers };
}

export function rootFor(folder: string): string {
  return nearestProject(folder) ?? process.cwd();
}

function nearestProject(folder: string): string | undefined {
  if (existsSync(join(folder, MANIFEST))) return folder;
  return folder === dirname(folder) || existsSync(join(folder, ".git")) ? undefined : nearestProject(dirname(folder));
}
