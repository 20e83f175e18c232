// A package's upgrade as a change to fuzz.
import { cpSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import commonmark from "commonmark-spec";
import { execa } from "execa";
import { commitAll } from "./detection/commands.mjs";
import { baseEnv, copyOfPackage, REPOSITORY, VISE } from "./support.mjs";

export const MARKDOWN = commonmark.tests.map(({ markdown }) => markdown.replaceAll("→", "\t"));

/** A repository with the old version committed, and the new one in its working tree. marked gets commonmark's examples. */
export async function upgraded(from, to) {
  const root = copyOfPackage(from);
  const published = readdirSync(root);
  if (from.startsWith("marked")) {
    const calls = MARKDOWN.map((text) => `parse(${JSON.stringify(text)});`);
    writeFileSync(join(root, "api.calls.js"), ['import { parse } from "marked";', ...calls].join("\n"));
    writeFileSync(join(root, "vise.toml"), '[vise]\nversion = 1\n[[probe]]\nid = "api"\ncalls = "api.calls.js"\n');
  }
  await commitAll(root);
  for (const name of published) rmSync(join(root, name), { recursive: true });
  cpSync(join(REPOSITORY, "node_modules", to), root, { recursive: true });
  return root;
}

/** Starts `vise fuzz --json`. A published package has no tests that run. */
export function startFuzz(root, ...flags) {
  // A kept finding would make every seed after the first succeed.
  rmSync(join(root, ".vise"), { recursive: true, force: true });
  const [node, ...args] = [...VISE, "fuzz", "--no-tests", "--json", ...flags.map(String)];
  return execa(node, args, { cwd: root, env: baseEnv, extendEnv: false, reject: false });
}

export const fuzz = async (root, ...flags) => JSON.parse((await startFuzz(root, ...flags)).stdout);
