import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { escapePath } from "tinyglobby";
import type { Vitest } from "vitest/node";
import { baselineIfReadable } from "../src/baseline/load.js";
import type { Project } from "../src/git/project.js";
import { isAmong } from "../src/model/paths.js";
import { ifPresent } from "../src/util/files.js";

/** A linked worktree inside the project holds a copy of every test file, whose probes no baseline has. */
export function excludeNestedWorktrees(vitest: Vitest, project: Project): void {
  const nested = linkedWorktrees(project).filter((folder) => folder.startsWith(`${project.root}/`));
  if (nested.length === 0) return;
  const entries = [...(baselineIfReadable(project.root)?.probes.values() ?? [])];
  const recorded = entries.flatMap(({ source }) => (source ? join(project.root, source.file) : []));
  for (const folder of nested.filter((folder) => !recorded.some((file) => isAmong(file, [folder])))) {
    for (const { config } of vitest.projects) {
      const from = config.dir || config.root;
      if (isAmong(from, [folder])) config.exclude = ["**"];
      else if (isAmong(folder, [from]))
        config.exclude = [...config.exclude, `${escapePath(relative(from, folder))}/**`];
    }
  }
}

/** As gitrepository-layout describes them. `git worktree list` would cost every run a process. */
function linkedWorktrees({ excludeFile }: Project): string[] {
  const all = join(excludeFile, "../../worktrees");
  return (ifPresent(() => readdirSync(all)) ?? []).flatMap((name) => {
    const link = ifPresent(() => readFileSync(join(all, name, "gitdir"), "utf8"));
    return link ? dirname(resolve(all, name, link.trimEnd())) : [];
  });
}
