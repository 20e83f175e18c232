import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import * as v from "valibot";
import { isRunLocked, type RunLock, takeRunLock } from "../../baseline/run-lock.js";
import { forOperator, Refusal } from "../../model/failure.js";
import { decodeDocument } from "../../text/document-text.js";
import { clip } from "../../text/phrases.js";
import { ifPresent, MIB, messageOf, readBounded, realPathOf } from "../../util/files.js";
import { nameFor } from "../goal.js";
import { type LoopRun, runSchema } from "./schema.js";

// STATE/vise/REPOSITORY/OUTCOME/ holds, for each run, TIMESTAMP.json and the worktree TIMESTAMP/.

const STATE_LIMIT = 128 * MIB;
const STATE_FILE = /^\d{8}T\d{9}Z\.json$/;

export function stateHome(): string {
  const { XDG_STATE_HOME: home = "" } = process.env;
  return realPathOf(join(isAbsolute(home) ? home : join(homedir(), ".local/state"), "vise"));
}

/** Every run of one goal in one repository. */
export class Store {
  private constructor(readonly folder: string) {}

  static of(root: string, id: string): Store {
    return new Store(join(repositoryFolder(root), id));
  }

  /** Those of one project, or of all. */
  static all(root?: string): Store[] {
    const repositories = root === undefined ? foldersIn(stateHome()) : [repositoryFolder(root)];
    return repositories.flatMap(foldersIn).map((folder) => new Store(folder));
  }

  /** Undefined while another process holds it. */
  async tryToLock(): Promise<RunLock | undefined> {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const giveUp = new AbortController();
    return takeRunLock(this.folder, () => giveUp.abort(), giveUp.signal).catch((error) => {
      if (!giveUp.signal.aborted) throw error;
      return undefined;
    });
  }

  get isLocked(): boolean {
    return isRunLocked(this.folder);
  }

  /** The state files, oldest first. */
  files(): string[] {
    const names = ifPresent(() => readdirSync(this.folder)) ?? [];
    return names
      .filter((name) => STATE_FILE.test(name))
      .sort()
      .map((name) => join(this.folder, name));
  }

  worktreeOf(run: Pick<LoopRun, "startedAt">): string {
    return join(this.folder, timestampOf(run));
  }

  /** Holds the clone in which a round runs. */
  get cloneFolder(): string {
    return join(this.folder, "clone");
  }

  save(run: LoopRun): void {
    run.updatedAt = new Date().toISOString();
    const draft = join(this.folder, "draft");
    writeFileSync(draft, `${JSON.stringify(run, null, 2)}\n`, { flush: true });
    renameSync(draft, `${this.worktreeOf(run)}.json`);
  }

  forget(run: LoopRun): void {
    rmSync(`${this.worktreeOf(run)}.json`, { force: true });
  }
}

export function timestampOf({ startedAt }: Pick<LoopRun, "startedAt">): string {
  return startedAt.replace(/[-:.]/g, "");
}

export function readRun(file: string): LoopRun {
  let data: unknown;
  try {
    data = JSON.parse(decodeDocument(readBounded(file, STATE_LIMIT) ?? Buffer.alloc(0)));
  } catch (error) {
    throw corrupt(file, messageOf(error));
  }
  if (Object(data).v > 1) throw new Refusal("@state", forOperator(`a newer vise wrote ${file}`, "upgrade vise"));
  const { success, output, issues } = v.safeParse(runSchema, data, { abortEarly: true });
  if (success) return output;
  throw corrupt(file, `"${v.getDotPath(issues[0]) ?? "the top level"}" is wrong`);
}

function corrupt(file: string, why: string): Refusal {
  const remedy = "move that file away, which forgets the run and its spend; its branch and worktree stay";
  return new Refusal("@state", forOperator(`the state file ${file} is corrupt (${clip(why, 100)})`, remedy));
}

function repositoryFolder(root: string): string {
  return join(stateHome(), nameFor(basename(root), root));
}

function foldersIn(folder: string): string[] {
  const entries = ifPresent(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
}
