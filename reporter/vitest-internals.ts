// Everything that the main process needs of Vitest beyond its public API. When a new Vitest breaks vise, look here and
// in matchers/vitest-internals.ts first.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { File, Test } from "@vitest/runner";
import type {
  SerializedError,
  TestModule,
  TestProject,
  TestSpecification,
  Vitest,
  VitestPluginContext,
} from "vitest/node";
import type { WorkerConfig } from "../src/probes/vitest/protocol.js";

/** The runner's task behind a module. The public view is read-only, and cannot tell a hung file from a pending one. */
export function taskOf(module: TestModule): File {
  return Reflect.get(module, "task");
}

/** Undefined until Vitest has queued the file. */
export function fileOf({ testModule }: TestSpecification): File | undefined {
  return testModule && taskOf(testModule);
}

/** Fails a test that has ended, and its file. Vitest offers a reporter no way to change a result. */
export function markFailed(test: Test, errors: SerializedError[]): void {
  // Vitest 5 prints the errors of `attempts` instead, if there are any.
  test.result = { ...test.result, state: "fail", errors, ...{ attempts: undefined } };
  test.file.result = { ...test.file.result, state: "fail" };
}

/** Replaces errors of a test that has ended. Vitest 5 also keeps those of each attempt, and prints them instead. */
export function replaceErrors({ result }: Test, replace: (error: SerializedError) => SerializedError): void {
  const holders: { errors?: SerializedError[] }[] = result ? [result, ...(Reflect.get(result, "attempts") ?? [])] : [];
  for (const holder of holders) holder.errors &&= holder.errors.map(replace);
}

/** Tells every project's workers. The key is left out of `ProvidedContext`, a type that users' own code shares. */
export function provideWorkerConfig(vitest: Vitest, workerConfig: WorkerConfig | undefined): void {
  (vitest.provide as (key: string, value: unknown) => void)("vise", workerConfig);
}

/** Whether the command line or watch mode filters files by name. The resolved config does not say. */
export function filtersFiles(vitest: Vitest): boolean {
  return Boolean(Reflect.get(vitest, "filenamePattern")?.length);
}

/** Plugins are handed this very method as `injectTestProjects`. A reporter has no other way to it. */
export function injectProjects(
  vitest: Vitest,
  config: Parameters<VitestPluginContext["injectTestProjects"]>[0],
): Promise<TestProject[]> {
  return Reflect.get(vitest, "injectTestProject")(config);
}

/**
 * Vitest has already listed the setup files that it evaluates itself. One that is not on that list would be left to
 * Node, and without isolation would run only before a worker's first test file.
 */
export function addSetupFile(project: TestProject, file: string): void {
  project.config.setupFiles.unshift(file);
  // Under a simulated browser, Vite loads nothing from outside its root that is not listed.
  project.vite.config.server.fs.allow.push(file);
  Reflect.get(project, "_resolver").options.inlineFiles.push(file, pathToFileURL(file).href);
}

/** Makes a finished file another one, of the root project. Vitest offers no way to move or rename a result. */
export function moveToRootProject(vitest: Vitest, file: File, name: string): void {
  const project = vitest.getRootProject();
  const filepath = join(project.config.root, name);
  const id = project.createSpecification(filepath).taskId;
  Object.assign(file, { id, name, filepath, projectName: project.name });
  for (const [at, test] of file.tasks.entries()) test.id = `${id}_${at}`;
}

/** The files of the shard reports being merged. Reporters are given them only after their paths have been used. */
export function mergedFiles({ state }: Vitest): File[] {
  return state.blobs?.files ?? [];
}

/** The errors that no test caught, and where. Reporters are given them only once the whole run has ended. */
export function uncaughtErrors({ state }: Vitest): { filepath?: string; testName?: string; message: string }[] {
  return state.getUnhandledErrors().map((error) => {
    const { VITEST_TEST_PATH: filepath, VITEST_TEST_NAME: testName, message } = Object(error);
    return { filepath, testName, message: String(message) };
  });
}

/** `vitest/node` of the very copy that is running. An import by name would find the one nearest to vise. */
export function runningNodeApi({ distPath }: Vitest): Promise<typeof import("vitest/node")> {
  return import(pathToFileURL(join(distPath, "node.js")).href);
}

/**
 * Vitest can keep transformed modules between runs, with their imports resolved, and 5 does so by default. After a
 * linked dependency moves, the old one would still be what gets judged. So a judged run starts with an empty cache.
 * The option is under `experimental` in 4, and a reporter can only change it in the resolved configs.
 */
export function useFreshModuleCache(vitest: Vitest, emptyFolder: () => string): void {
  const settings = [vitest.getRootProject(), ...vitest.projects]
    .flatMap(({ config }): object[] => [config, config.experimental])
    .filter((config) => Reflect.get(config, "fsModuleCache"));
  if (settings.length === 0) return;
  const fsModuleCachePath = join(emptyFolder(), "modules");
  for (const config of settings) Object.assign(config, { fsModuleCachePath });
}
