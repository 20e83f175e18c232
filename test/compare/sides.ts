import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import type { Side, SideCommand } from "../../src/compare/side.js";
import { openSides, type SidesOptions } from "../../src/compare/sides/open.js";
import { changesSince } from "../../src/git/changes.js";
import { findProject } from "../../src/git/project.js";
import { javascriptPackages } from "../../src/languages/javascript/packages/index.js";
import { TomlDocument } from "../../src/manifest/document.js";
import { parseManifest, readManifest } from "../../src/manifest/manifest.js";
import { type Files, type Project, project, temporaryFolder } from "../support/index.js";

/** A project with one installed package. This process takes its environment, with a cache of sides of its own. */
export function withPackage(files: Files = {}): Project {
  const repo = project({ ".gitignore": "node_modules/\nout/\n.env\n", "package.json": "{}", ...files });
  repo.write({ "node_modules/dep/index.js": "installed\n" });
  repo.env.TMPDIR = temporaryFolder().root;
  for (const [name, value] of Object.entries(repo.env)) vi.stubEnv(name, value);
  return repo;
}

export async function sidesOf(repo: Project, more: Partial<SidesOptions> = {}): ReturnType<typeof openSides> {
  const found = await findProject("fuzz", repo.root);
  const commit = repo.git("rev-parse", "HEAD");
  const changes = await changesSince(found, commit, join(temporaryFolder().root, "changes"), { lineEndings: true });
  const manifest = readManifest(repo.root) ?? parseManifest(new TomlDocument("vise.toml", "[vise]\nversion = 1\n"));
  const sides = await openSides({ project: found, manifest, commit, changes, packages: javascriptPackages, ...more });
  onTestFinished(sides.close);
  return sides;
}

/** What a command prints. It must succeed. */
export async function printed(side: Side, run: string, more: Partial<SideCommand> = {}): Promise<string> {
  const { ending, output } = await side.run({ run, seconds: 60, ...more });
  expect(ending, output).toEqual({ kind: "exited", code: 0 });
  return output;
}

export const setup = (run: string) => ({ run, timeout: 60, env: {} });
