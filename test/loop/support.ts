import { expect } from "vitest";
import { type Files, freeze, manifest, type Project, parseReply, project, type RunOptions } from "../support/index.js";

/** A program whose own test asks only that it greets, while the baseline holds every byte. */
export const GREETING = {
  "vise.toml": manifest({ greet: "sh src/greet.sh Ada" }),
  "src/greet.sh": 'name=$1\necho "Hello, $name!"\n',
  "test.sh": "sh src/greet.sh Ada | grep -q Hello\n",
};
export const BREAKING = 'echo "Hello $1"\n';
export const FAITHFUL = 'echo "Hello, $1!"\n';

/** An agent's command that makes the faithful edit. */
export const REFACTOR = `printf '%s\\n' '${FAITHFUL.trim()}' > src/greet.sh`;

export function greeter(files: Files = {}): Promise<Project> {
  return freeze(project({ ...GREETING, ...files }));
}

/** Everything of the user's that a run must leave alone. */
function checkout(repo: Project) {
  return {
    files: repo.snapshot(
      ".git/index",
      ".git/HEAD",
      ...repo.list().filter((name) => !/^(\.git|node_modules)$/.test(name)),
    ),
    head: repo.git("rev-parse", "HEAD"),
  };
}

/** Runs the loop, and checks on every path that the user's tree, index and branch are as they were. */
export async function loop(repo: Project, args: string[], options?: RunOptions & { outcome?: string }) {
  const before = checkout(repo);
  const finished = await repo.vise(
    ["loop", "run", "--json", ...args, "--", options?.outcome ?? "Simplify greet"],
    options,
  );
  expect(checkout(repo)).toEqual(before);
  return { ...parseReply(finished), stderr: finished.stderr };
}

/** The loop with a shell command as its agent. */
export function scripted(repo: Project, agent: string, ...args: string[]) {
  return loop(repo, ["--agent-cmd", agent, ...args]);
}

export function loopBranches(repo: Project): string[] {
  return repo.git("for-each-ref", "--format=%(refname:short)", "refs/heads/vise").split("\n").filter(Boolean);
}

/** What the branch changes, as `git diff --name-status` has it. */
export function changesOn(repo: Project, branch: string): string {
  return repo.git("-c", "core.quotePath=false", "diff", "--name-status", "HEAD", branch);
}
