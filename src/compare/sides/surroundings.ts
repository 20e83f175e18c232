// What both sides share: the sandbox, the programs, the variables and the services' ports.

import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import type { Project } from "../../git/project.js";
import type { Manifest } from "../../manifest/manifest.js";
import { projectEnvironment } from "../../manifest/variables.js";
import { isAmong } from "../../model/paths.js";
import type { Scratch } from "../../process/scratch.js";
import { portFor } from "../../process/services.js";
import { realPathOf } from "../../util/files.js";
import { bubblewrap } from "./bubblewrap.js";
import type { Packages, Tree } from "./packages.js";
import type { Sandbox } from "./sandbox.js";
import { seatbelt } from "./seatbelt.js";
import type { PlacedService } from "./services.js";
import { findToolchains, type Toolchains } from "./toolchains.js";

/** Below the range from which the system picks free ports. */
const FIRST_PORT = 21_000;
const GIT_IDENTITY = {
  GIT_AUTHOR_NAME: "vise",
  GIT_AUTHOR_EMAIL: "vise@example.invalid",
  GIT_COMMITTER_NAME: "vise",
  GIT_COMMITTER_EMAIL: "vise@example.invalid",
};

export interface SideOptions {
  project: Project;
  manifest: Manifest;
  packages: Packages;
  /** The names of the caller's variables that commands get too. */
  passed?: readonly string[] | undefined;
  /** False lifts the confinement. */
  sandbox?: boolean | undefined;
  signal?: AbortSignal | undefined;
  onPhase?: ((name: string) => void) | undefined;
}

export interface Surroundings extends Omit<SideOptions, "sandbox"> {
  sandbox: Sandbox | undefined;
  toolchains: Toolchains;
  hidden: string[];
  services: PlacedService[];
  scratch: Scratch;
  /** Sides that share the host's ports run one command at a time between them. */
  inTurn<Result>(task: () => Promise<Result>): Promise<Result>;
}

export async function surroundingsOf(options: SideOptions, scratch: Scratch): Promise<Surroundings> {
  const start = process.platform === "darwin" ? seatbelt : bubblewrap;
  const sandbox = options.sandbox === false ? undefined : await start(scratch.freshFolder());
  const services: PlacedService[] = [];
  for (const [at, spec] of options.manifest.service.entries())
    services.push({ spec, port: sandbox?.hasMounts ? FIRST_PORT + at : await portFor(spec) });
  let last: Promise<unknown> = Promise.resolve();
  const inTurn: Surroundings["inTurn"] = (task) => {
    const result = sandbox?.hasMounts ? task() : last.then(task);
    last = result.catch(() => {});
    return result;
  };
  const hidden = [realPathOf(homedir()), options.project.top];
  return { ...options, sandbox, toolchains: findToolchains(), hidden, services, scratch, inTurn };
}

/** The variables of a command that sees `tree` as `seen`. */
export function environmentOf(
  { project, manifest, packages, passed = [], sandbox, toolchains }: Surroundings,
  tree: Tree,
  seen: Tree & { home: string },
  more: readonly string[] = [],
): Record<string, string> {
  const { programs, variables } = packages.environment(tree, seen, sandbox === undefined);
  // A folder of the user's tree, as npx puts on PATH, means the side's.
  const inSide = (folder: string): string =>
    isAmong(folder, [project.top]) ? join(seen.top, folder.slice(project.top.length)) : folder;
  const pass = [...manifest.env.pass, ...passed];
  return {
    ...toolchains.variables,
    ...GIT_IDENTITY,
    ...variables,
    ...projectEnvironment(seen.root, { ...manifest, env: { ...manifest.env, pass } }),
    HOME: seen.home,
    PATH: [...new Set([...programs, ...toolchains.programs.map(inSide), ...more])].join(delimiter),
  };
}
