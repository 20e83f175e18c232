// The loop's setup, called in this process on a real repository. No agent, check or gate is started.
import { mkdirSync } from "node:fs";
import { execaSync } from "execa";
import { vi } from "vitest";
import { freshRun } from "../../src/loop/lifecycle.js";
import { prepare } from "../../src/loop/prepare.js";
import { requestOf } from "../../src/loop/request.js";
import { Store } from "../../src/loop/state/store.js";
import { LoopWiring } from "../../src/loop/wiring.js";
import type { Project } from "../support/index.js";
import { fakeRunner, optionsOf } from "./fakes.js";

export function useEnvironment(variables: Record<string, string | undefined>): void {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

/** Makes a run's worktree. The untouched fork is checked only if there is a `runner` to answer. */
export async function prepared(repo: Project, flags = {}, { runner = undefined, cwd = "." } = {}) {
  useEnvironment({ ...repo.env, XDG_STATE_HOME: undefined });
  const options = optionsOf({ verify: "check", ...(!runner && { "no-baseline": true }), ...flags }, repo.path(cwd));
  const request = await requestOf(options);
  const store = Store.of(request.project.root, request.goal.id);
  mkdirSync(store.folder, { recursive: true });
  const run = freshRun(request);
  const wiring = new LoopWiring(run, options, { checkout: repo.root, store, runner: runner ?? fakeRunner() });
  run.ground = await prepare(wiring, request);
  const { work, checks } = await wiring.ports(run, { createAgent: () => undefined });
  const { root } = wiring.worktree;
  const edit = (script: string) => execaSync("sh", ["-ec", script], { cwd: root, env: repo.env, extendEnv: false });
  return { run, store, work, checks, root, edit, request };
}
