import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { forOperator, misuse, Refusal } from "../model/failure.js";
import { fromTop, LOCKFILE } from "../model/paths.js";
import { verdictLine } from "../reply/text.js";
import { listOf, tailOf } from "../text/phrases.js";
import type { Checks } from "./checks/checks.js";
import { install } from "./install.js";
import type { Request } from "./request.js";
import type { InitialTree, LoopRun } from "./state/schema.js";
import type { LoopWiring } from "./wiring.js";
import { Work } from "./work/agent-changes.js";
import { detectChecks, recordedProjects, strayLockfile } from "./work/project-facts.js";
import { scopeTest } from "./work/scope.js";
import { copy, link, type UserFile } from "./work/user-files.js";

/** Makes the worktree, installs into it and checks it untouched. Nothing is spent here. */
export async function prepare(wiring: LoopWiring, { contracts, links, gated }: Request): Promise<InitialTree> {
  const { run, worktree, options } = wiring;
  await worktree.create();
  if (!existsSync(worktree.root)) throw misuse("loop", `the fork has no folder ${run.prefix}`, "commit it first");
  const commands = run.terms.verify.length > 0 ? run.terms.verify : detectChecks(worktree);
  if (commands.length === 0 && !gated && run.terms.fuzz === undefined) {
    const cause =
      "there is no check: the fork has no baseline, and no typecheck, build or test script in a package.json";
    throw misuse("loop", cause, "give one with --verify CMD, or record a baseline and commit it");
  }

  if (!gated) await warnOfIdleBaselines(wiring);

  link(links, worktree);
  await installOrRefuse(wiring);
  const installed = await worktree.tree();
  copy(contracts, worktree);
  const prepared = { installed, apart: apartFromWork(wiring, links), furnishings: await worktree.ignored() };
  const work = await Work.open(worktree, run, prepared);
  const ground: InitialTree = { tree: await work.snapshot(), ...prepared, commands, gated, byproducts: [] };

  if (options.checkFork) {
    options.say("step", "checking the untouched fork");
    await checkFork(run, wiring.checks(worktree, ground, work), (text) => wiring.warn(text));
    ground.byproducts = await worktree.changed(ground.tree, await work.snapshot(), "--diff-filter=A");
    await work.restore(ground.tree);
  }
  const breach = await work.breach(ground.tree, ground);
  if (!breach) return ground;
  const remedy = "the install step or a check does that; stop it, or have git ignore what it writes";
  throw new Refusal("@fork", forOperator(`before the agent began, ${breach}`, remedy));
}

async function warnOfIdleBaselines(wiring: LoopWiring): Promise<void> {
  if (existsSync(join(wiring.run.repository, LOCKFILE))) {
    wiring.warn(`the gate is not a check, because the fork lacks your ${LOCKFILE}; commit the baseline first`);
  }
  const projects = await recordedProjects(wiring.worktree);
  if (projects.length === 0) return;
  const lockfiles = listOf(projects.map((prefix) => prefix + LOCKFILE));
  wiring.warn(`the gate is not a check, although there is ${lockfiles}; to gate a project, run the loop in its folder`);
}

function apartFromWork({ run, worktree }: LoopWiring, links: readonly UserFile[]): string[] {
  const linked = links.map(({ path }) => posix.join(run.prefix, path));
  const lockfile = strayLockfile(worktree);
  const isUnwanted = lockfile && !scopeTest(run.terms.scope)(fromTop(run.prefix, lockfile));
  return isUnwanted ? [...linked, lockfile] : linked;
}

async function installOrRefuse(wiring: LoopWiring): Promise<void> {
  const failed = await install(wiring.worktree, wiring);
  if (!failed) return;
  const failure = forOperator(failed.summary, "make it work in a fresh clone, or pass --no-install");
  throw new Refusal("@install", { ...failure, output: tailOf(failed.output, 20) });
}

async function checkFork(run: LoopRun, checks: Checks, warn: (text: string) => void): Promise<void> {
  for (const command of checks.settings.commands) {
    const { kind, summary } = await checks.once(command);
    if (kind === "halt") {
      throw new Refusal("@fork", forOperator(`${summary} on the untouched fork`, "fix what varies, and commit that"));
    }
    if (kind === "pass") warn(`${summary} on the untouched fork, so it proves nothing new`);
    if (kind === "inconclusive")
      warn(`${summary} on the untouched fork; unless the work cures that, the run will be void`);
  }
  if (!checks.settings.gated) return;
  const { result, reply } = await checks.gate();
  run.vise = reply;
  if (result.kind === "pass" || reply?.classes?.every((name) => name === "unmet")) return;
  const why = reply ? `${verdictLine(reply)} (${reply.next.detail})` : result.summary;
  const remedy = reply ? `make \`vise gate\` green on a fresh checkout of it, and commit that` : "raise --gate-timeout";
  throw new Refusal("@fork", forOperator(`the gate does not pass on the untouched fork: ${why}`, remedy));
}
