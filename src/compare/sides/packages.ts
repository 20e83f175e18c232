// What the sides need to know of a language's packages. Paths are from git's top level.

import type { FileChange } from "../../git/changes.js";
import type { Project } from "../../git/project.js";
import type { CommandSpec } from "../../manifest/schema.js";
import type { CommandRunner } from "../../process/command-runner.js";
import type { Both } from "../side.js";

export type Tree = Pick<Project, "top" | "root">;

export interface Change {
  project: Project;
  commit: string;
  changes: readonly FileChange[];
}

export interface Packages {
  /** The folders and files that an install has left in a tree. */
  installedIn(top: string): Promise<string[]>;
  /** The names in such a folder under which tools keep what they can make again. */
  readonly caches: readonly string[];
  /** The links in such a folder that may lead out of it, as absolute paths. */
  linksIn(folder: string): string[];
  /** Folders above a tree in which its programs look for packages too. */
  foldersAbove(top: string): string[];
  /** For each side, a digest of all that decides its install. Undefined where the user's packages serve both. */
  locks(change: Change): Promise<Both<string> | undefined>;
  /** Installs what a checkout locks. It throws a `Refusal` whose key is `@install`, and which calls the checkout `name`. */
  install(checkout: Tree, how: Change & { runner: CommandRunner; name: string }): Promise<void>;
  /** Whether the user has installed anything that the old side has not. */
  differ(project: Project, old: Tree): Promise<boolean>;
  /** Lets vise itself read the user's packages at their paths in a checkout, with little copying. */
  link(source: string, top: string): Promise<void>;
  /** The step of an install that makes code from the project's own files. */
  generator(tree: Tree): CommandSpec | undefined;
  /** What a command needs to find the packages of `tree`, which it sees as `seen`. */
  environment(tree: Tree, seen: Tree, hasNetwork: boolean): { programs: string[]; variables: Record<string, string> };
}
