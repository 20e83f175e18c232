// The program that the engine starts to run test files: `node driver.js REQUEST_FILE`. See src/probes/vitest/protocol.ts.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { File } from "@vitest/runner";
import type { Plugin } from "vitest/config";
import type { CliOptions, TestSpecification, Vitest } from "vitest/node";
import { gistOf } from "../matchers/gist.js";
import { progressFile } from "../matchers/task-notes.js";
import { resolveFrom, vitestProblem } from "../src/probes/vitest/installation.js";
import { type DriverReply, type DriverRequest, holdsProbes } from "../src/probes/vitest/protocol.js";
import { ifPresent, messageOf } from "../src/util/files.js";
import { reportsOf } from "./file-reports.js";
import { COMPUTED_IMPORT, withoutStrayFiles, withProbes } from "./probe-files.js";
import { stubEarly } from "./setup-file.js";
import { provideWorkerConfig, useFreshModuleCache } from "./vitest-internals.js";
import { Watchdog } from "./watchdog.js";

/** Only an explicit selection narrows the gate, whatever the config says. */
const NARROWING = ["testNamePattern", "tagsFilter", "shard", "changed", "related", "project", "bail"];

const unnarrowed: Plugin = {
  name: "vise:unnarrowed",
  config: { order: "pre", handler: ({ test }) => forget(test, NARROWING) },
};

function forget(config: object | undefined, keys: readonly string[]): void {
  for (const key of keys) Reflect.deleteProperty(config ?? {}, key);
}

async function startVitest({ root, config, workerConfig }: DriverRequest, watchdog: Watchdog): Promise<Vitest> {
  const entry = join(resolveFrom(root, "vitest/package.json") ?? "", "../dist/node.js");
  const { createVitest, version }: typeof import("vitest/node") = await import(pathToFileURL(entry).href);
  const options: CliOptions = {
    root,
    ...(config && { config }),
    reporters: [watchdog],
    watch: false,
    ui: false,
    api: false,
    cache: false,
    update: false,
    passWithNoTests: true,
    coverage: { enabled: false },
  };
  Object.assign(process.env, { VITEST: "true", TEST: "true" });
  // Vitest 4 takes a mode first, which Vitest 5 deprecates. The types here are those of 4.
  const mode = version.startsWith("4.") ? ["test"] : [];
  const vitest: Vitest = await Reflect.apply(createVitest, undefined, [...mode, options, { plugins: [unnarrowed] }]);
  vitest.resetGlobalTestNamePattern();
  for (const { config } of vitest.projects) {
    forget(config, ["testNamePattern", "tagsFilter", "bail"]);
    // A runner of the user's own stays: probes work without ours, which only adds to their messages.
    config.runner ??= resolveFrom(config.root, "vise/runner");
  }
  stubEarly(vitest);
  useFreshModuleCache(vitest, tmpdir);
  provideWorkerConfig(vitest, workerConfig);
  await vitest.standalone();
  return vitest;
}

async function drive(request: DriverRequest): Promise<DriverReply> {
  const { workerConfig, files, known } = request;
  const problem = vitestProblem(request.root);
  if (problem) return problem;
  const watchdog = new Watchdog();
  const vitest = await startVitest(request, watchdog);

  const all = (await vitest.globTestSpecifications()).filter(({ pool }) => pool !== "typescript");
  const named = new Set(files ?? known);
  const isNamed = ({ moduleId }: { moduleId: string }): boolean => named.has(relative(workerConfig.root, moduleId));
  const found = files ? [] : await withProbes(all.filter((specification) => !isNamed(specification)));
  const certain = new Set([...all.filter(isNamed), ...found]);
  // Recording also tries the files that cannot be seen through. Those that do hold probes are in the lockfile from then on.
  const rest =
    files || workerConfig.mode !== "record" ? [] : all.filter((specification) => !certain.has(specification));
  const candidates = [...certain, ...(await withProbes(rest, COMPUTED_IMPORT))];
  const listed = !files && workerConfig.mode === "record" ? undefined : named;
  const chosen = withoutStrayFiles(candidates, workerConfig.root, listed).sort((a, b) =>
    a.moduleId < b.moduleId ? -1 : 1,
  );
  if (chosen.length > 0) await Promise.race([vitest.runTestSpecifications(chosen, true), watchdog.stalled]);

  const lastStarted = (file: File): string | undefined =>
    ifPresent(() => readFileSync(join(workerConfig.inbox, progressFile(file)), "utf8"));
  const reports = reportsOf(workerConfig.root, chosen, all, lastStarted);
  // For the global teardown. A hung worker would never close, and the engine kills whatever is left.
  if (!reports.some(({ problem }) => problem?.startsWith("did not finish"))) {
    await Promise.race([vitest.close(), sleep(vitest.config.teardownTimeout)]);
  }
  return {
    reports: reports.filter((report, index) => certain.has(chosen[index] as TestSpecification) || holdsProbes(report)),
  };
}

function brokenRun(error: unknown, { config, root }: DriverRequest): DriverReply {
  const causes = error instanceof AggregateError ? error.errors : [error];
  const file = config ?? readdirSync(root).find((name) => /^vite(st)?\.config\./.test(name)) ?? "its config";
  const cause = `Vitest could not start with ${file}: ${gistOf(causes.map(messageOf).join("\n"))}`;
  return { cause, remedy: "repair the config, so that `vitest run` works" };
}

const request: DriverRequest = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
process.chdir(request.root);
const reply = await drive(request).catch((error) => brokenRun(error, request));
writeFileSync(request.replyFile, JSON.stringify(reply));
process.exit(0);
