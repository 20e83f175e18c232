import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scriptOfWorker } from "../../coverage/scripts/script.js";
import { type Failure, forOperator } from "../../model/failure.js";
import type { CoverageRequest } from "../../run/plan.js";
import { ifPresent } from "../../util/files.js";
import { inProject, STRETCH_FILE, STRETCH_FOLDER, type Stretch } from "./protocol.js";
import type { SuiteResults } from "./suite-results.js";

const OWN_RUNNER = forOperator(
  "Vitest has a runner of the project's own, so vise cannot see what the probes in test files run",
  'make that runner extend the one in "vise/runner"',
);

/** Hands what the workers left in `traces` to the collector. It fails if a probe that ran left nothing. */
export function creditTraces(traces: string, suite: SuiteResults, { collector }: CoverageRequest): Failure | undefined {
  const untraced = new Set([...suite.runs].flatMap(([id, { seen }]) => (seen ? id : [])));
  const probesOf = (file: string): string[] =>
    [...suite.probes].flatMap(([id, { source }]) => (source?.file === file ? id : []));
  for (const name of readdirSync(traces).filter((name) => name.startsWith(STRETCH_FOLDER))) {
    const text = ifPresent(() => readFileSync(join(traces, name, STRETCH_FILE), "utf8"));
    if (text === undefined) continue;
    const { file, project, probes: own, scripts }: Stretch = JSON.parse(text);
    const probes = own?.map((id) => (suite.probes.has(id) ? id : inProject(id, project))) ?? probesOf(file);
    if (probes.length === 0) continue;
    const credit = { probes, depth: own ? "executed" : "loaded" } as const;
    collector.addScripts(
      scripts.map(({ counts, textFile }) => scriptOfWorker(counts, textFile)),
      credit,
    );
    collector.addFolder(join(traces, name), credit);
    for (const id of probes) untraced.delete(id);
  }
  return untraced.size > 0 ? OWN_RUNNER : undefined;
}
