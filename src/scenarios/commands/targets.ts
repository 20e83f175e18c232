import { sandboxWords } from "../../languages/javascript/calls/confinement.js";
import { type CommandProbe, expandProbes } from "../../manifest/expand.js";
import { Inputs } from "../../manifest/inputs.js";
import type { ProbeSpec } from "../../manifest/schema.js";
import { misuse, type Refusal } from "../../model/failure.js";
import { Random } from "../../search/random.js";
import { LEAVE_SANDBOX } from "../../util/agent-sandbox.js";
import { KIB } from "../../util/files.js";
import { evenSample } from "../../util/lists.js";
import { installedBubblewrap } from "../../util/programs.js";
import type { Sides, Target } from "../target.js";
import { Aim } from "./aim.js";
import { ChangeCoverage } from "./change-coverage.js";
import { changedSource } from "./changed-words.js";
import { exampleOf, LARGEST_EXAMPLE } from "./inputs.js";
import { Pair } from "./pair.js";
import { CommandTarget } from "./target.js";
import { CaseVarier } from "./vary-case.js";

const MOST_EXAMPLES = 1000;

interface CommandOptions {
  /** All, where it is empty. */
  probes: readonly string[];
  seed: number;
  /** False lets commands run where bubblewrap does not start. */
  sandbox: boolean;
  jobs: number;
  /** Hears of each probe that is left out, now or when its target starts. */
  note(text: string): void;
}

/** One target for each probe that has a file or a line to vary. */
export function commandTargets(sides: Sides, { probes, seed, sandbox, jobs, note }: CommandOptions): Target[] {
  const { root, manifest } = sides.now;
  const skip = ({ id }: ProbeSpec, reason: string): void => note(`${id} was not fuzzed: ${reason}`);
  const specs = manifest.probe.filter((spec) => (probes.length > 0 ? probes.includes(spec.id) : hasInput(spec)));
  const subjects = specs.flatMap((spec) => {
    const cases = [...expandProbes(root, { ...manifest, probe: [spec] }, new Map()).values()];
    const obstacle = declaredObstacleTo(spec) ?? obstacleTo(spec, cases, sides);
    const examples = obstacle ? [] : evenSample(cases, MOST_EXAMPLES).flatMap((each) => exampleOf(root, each) ?? []);
    if (examples.length > 0) return { spec, examples };
    skip(spec, obstacle ?? `add a case that is UTF-8 text of at most ${LARGEST_EXAMPLE / KIB} KiB`);
    return [];
  });
  if (subjects.length === 0) return [];
  if (sandbox && !sandboxWords([])) throw withoutBubblewrap();
  const source = changedSource(sides);
  const coverage = new ChangeCoverage(sides);
  // A sandbox waits for the kernel as it starts and ends, and another command can use the core meanwhile.
  const width = sandbox ? 2 * jobs : jobs;
  const runners = {
    old: { side: sides.old.side, runner: sides.old.runner(), mounts: sides.old.mounts },
    now: { side: sides.now.side, runner: sides.now.runner(), mounts: sides.now.mounts },
  };
  return subjects.map(({ spec, examples }) => {
    const varier = new CaseVarier(source, new Random(seed));
    const pair = new Pair(sides, runners, spec, width);
    return new CommandTarget(pair, examples, varier, new Aim(pair, coverage), (reason) => skip(spec, reason));
  });
}

function withoutBubblewrap(): Refusal {
  const rule = "commands get made-up inputs only inside bubblewrap";
  const unconfined = "or pass --no-sandbox if no input can make them do harm";
  if (!installedBubblewrap())
    return misuse("fuzz", `${rule}, which is not installed`, `install bubblewrap on Linux, ${unconfined}`);
  const cause = `${rule}, which does not start here: an agent's sandbox, a container or the system forbids new namespaces`;
  return misuse("fuzz", cause, `${LEAVE_SANDBOX} with user namespaces allowed, ${unconfined}`);
}

function hasInput({ each, each_line, stdin }: ProbeSpec): boolean {
  return (each ?? each_line ?? stdin) !== undefined;
}

/** Why a probe cannot be fuzzed, as far as its table alone tells. */
export function declaredObstacleTo(spec: ProbeSpec): string | undefined {
  return hasInput(spec) ? undefined : "it has no each, each_line or stdin to vary";
}

function obstacleTo(spec: ProbeSpec, cases: readonly CommandProbe[], { old }: Sides): string | undefined {
  const problem = cases.find((each) => each.problem)?.problem;
  if (problem) return `${problem.cause}; ${problem.remedy}`;
  const inputs = new Inputs(old.root, new Set());
  const missing = spec.deps.find((pattern) => inputs.matching(pattern).length === 0);
  return missing && `the old side lacks ${missing}; name a commit that has it with --since REF`;
}
