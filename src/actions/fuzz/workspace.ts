// What fuzzing means in a repository of several packages.

import { dirname, relative } from "node:path";
import { packageOf } from "../../git/package-around.js";
import type { Project } from "../../git/project.js";
import { ownFilesOf, publicSpecifiers } from "../../languages/javascript/calls/entry-points.js";
import type { CallScope } from "../../languages/javascript/calls/protocol.js";
import { surveyScope } from "../../languages/javascript/calls/subject.js";
import { workspaceImports } from "../../languages/javascript/packages/workspace-imports.js";
import type { Manifest } from "../../manifest/manifest.js";
import type { CommandSpec } from "../../manifest/schema.js";
import { Refusal } from "../../model/failure.js";
import { buildFor } from "../../scenarios/calls/find-subject.js";
import { shellWord } from "../../text/shell-words.js";

type Tree = Pick<Project, "root" | "top">;

/** `[setup]`, or else the scripts that build the workspace packages which the scope needs, and then its own. */
export async function buildWithWorkspace(
  tree: Tree,
  manifest: Manifest,
  scope: CallScope,
): Promise<CommandSpec | undefined> {
  const { root, top } = tree;
  const own = await buildFor(tree, manifest, scope);
  if (manifest.setup) return own;
  const steps: CommandSpec[] = [];
  const users = new Set([root, ...[...ownFilesOf(root, scope).values()].map((file) => packageOf(top, dirname(file)))]);
  for (const folder of await neededBy(tree, users)) {
    const step = await buildOfPackage({ root: folder, top });
    if (step) steps.push({ ...step, run: `(cd ${shellWord(relative(root, folder) || ".")} && ${step.run})` });
  }
  if (steps.length === 0) return own;
  if (own) steps.push(own);
  const timeout = steps.reduce((sum, step) => sum + step.timeout, 0);
  return { run: steps.map(({ run }) => run).join(" && "), timeout, env: {} };
}

/** The workspace packages that these need, each after those that it needs itself. */
async function neededBy(tree: Tree, users: Iterable<string>): Promise<Set<string>> {
  const importedBy = await workspaceImports(tree);
  const [seen, needed] = [new Set<string>(), new Set<string>()];
  const visit = (folder: string): void => {
    if (seen.has(folder)) return;
    seen.add(folder);
    for (const imported of importedBy(folder)) {
      visit(imported);
      needed.add(imported);
    }
  };
  for (const folder of users) visit(folder);
  return needed;
}

/** One that has no script may never be imported. If it is, the old side says that it does not load. */
async function buildOfPackage(tree: Tree): Promise<CommandSpec | undefined> {
  try {
    return await buildFor(tree, {}, surveyScope("package.json", publicSpecifiers(tree.root)));
  } catch (error) {
    if (error instanceof Refusal && error.key === "@setup") return undefined;
    throw error;
  }
}
