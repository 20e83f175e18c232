// The commands that are run on a copy of a library.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { baseEnv, emptyFolder, VISE } from "../support.mjs";

/** Fuzz keeps its old sides in the temporary folder, and these should go when the benchmark ends. */
const FUZZ_ENV = { ...baseEnv, TMPDIR: emptyFolder() };

export const start = (cwd, [file, ...args], options) =>
  execa(file, args.map(String), { cwd, env: baseEnv, extendEnv: false, stdin: "ignore", ...options });

/** Commits every file, in a new repository if there is none. */
export async function commitAll(root) {
  const git = (...args) => start(root, ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args]);
  await git("init");
  await git("add", "--all");
  await git("-c", "gc.auto=0", "commit", "--quiet", "--message", "Next step");
}

/** Fuzz's reply and its `exitCode`, with no help from the findings of an earlier run. */
export async function fuzzAfresh(root, args) {
  rmSync(join(root, ".vise/fuzz"), { recursive: true, force: true });
  const command = [...VISE, "fuzz", "--json", ...args];
  const { stdout, stderr, exitCode } = await start(root, command, { env: FUZZ_ENV, reject: false });
  if (stdout === "") throw new Error(`No reply from ${command.join(" ")}:\n${stderr}`);
  return { ...JSON.parse(stdout), exitCode };
}
