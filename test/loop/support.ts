import { expect } from "vitest";
import { type Files, freeze, manifest, Project, parseReply, project, type RunOptions } from "../support/index.js";

/** A program whose own test asks only that it greets, while the baseline holds every byte. */
const GREETING = {
  "vise.toml": manifest({ greet: "sh src/greet.sh Ada" }),
  "src/greet.sh": 'name=$1\necho "Hello, $name!"\n',
  "test.sh": "sh src/greet.sh Ada | grep -q Hello\n",
};
export const BREAKING = 'echo "Hello $1"\n';
export const FAITHFUL = 'echo "Hello, $1!"\n';

/** An agent's command that makes the faithful edit. */
export const REFACTOR = `printf '%s\\n' '${FAITHFUL.trim()}' > src/greet.sh`;

const builtProjects = new Map<string, Files>();

/** Builds a repository once for each test file, and gives every test a copy of its own. */
async function copyOf(key: string, build: () => Project | Promise<Project>): Promise<Project> {
  if (!builtProjects.has(key)) {
    const files = Object.entries((await build()).snapshot("."));
    builtProjects.set(key, Object.fromEntries(files.map(([path, text]) => [path, Buffer.from(text, "latin1")])));
  }
  const repo = new Project();
  repo.write(builtProjects.get(key));
  return repo;
}

export function greeter(files: Files = {}): Promise<Project> {
  return copyOf(`recorded ${JSON.stringify(files)}`, () => freeze(project({ ...GREETING, ...files })));
}

export function unrecorded(files: Files = {}): Promise<Project> {
  return copyOf(`unrecorded ${JSON.stringify(files)}`, () => project({ ...GREETING, ...files }));
}

/** The greeter, recorded in the folder app/ of a larger repository. */
export function greeterInSubfolder(): Promise<Project> {
  return copyOf("subfolder", async () => {
    const repo = project(Object.fromEntries(Object.entries(GREETING).map(([path, text]) => [`app/${path}`, text])));
    await repo.vise("-C app record");
    repo.git("add", "app/vise.lock", "app/.vise/blobs", "app/.vise/.gitattributes");
    repo.git("commit", "--quiet", "--message", "Record");
    return repo;
  });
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
