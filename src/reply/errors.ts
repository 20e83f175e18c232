import { forOperator, Refusal } from "../model/failure.js";
import { LEAVE_SANDBOX } from "../util/agent-sandbox.js";
import { errorCode, messageOf } from "../util/files.js";
import { conclude } from "../verdict/judgment.js";
import type { AnyOutcome } from "./outcome.js";
import { outcomeOf } from "./outcome.js";

const IF_SANDBOXED = `if an agent's sandbox is the cause, ${LEAVE_SANDBOX}`;

const DISK_TROUBLE: Readonly<Record<string, [cause: string, remedy: string]>> = {
  ENOSPC: ["the disk is full", "free some space, then run again"],
  EDQUOT: ["the disk quota is used up", "free some space, then run again"],
  EFBIG: ["a file hit the size limit", "raise that limit (ulimit -f), then run again"],
  EROFS: ["the disk is read-only", `run vise where the project and the temporary folder are writable; ${IF_SANDBOXED}`],
  EACCES: ["permission was denied", `make that path readable and writable for this user; ${IF_SANDBOXED}`],
  EPERM: ["permission was denied", `make that path readable and writable for this user; ${IF_SANDBOXED}`],
  // A sandbox protects a path by mounting it, and then a rename onto it fails in one of these ways.
  EXDEV: ["a folder is a mount of its own", `run vise where it is not mounted; ${IF_SANDBOXED}`],
  EBUSY: ["a path is mounted or in use", `run vise where it is neither; ${IF_SANDBOXED}`],
  EISDIR: ["a folder is where a file should be", "move it away"],
  ENOTDIR: ["a file is where a folder should be", "move it away"],
  EFIFO: ["a named pipe could not be made", "use a writable disk with free space that supports named pipes"],
};

/** Any error as a cause and a remedy. Not even a bug in vise may end as a stack trace, or as exit 0 or 1. */
export function refusalOf(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const trouble = DISK_TROUBLE[errorCode(error) ?? ""];
  if (trouble) return new Refusal("@disk", forOperator(`${trouble[0]} (${messageOf(error)})`, trouble[1]));
  if (error instanceof Error && error.name === "AbortError") return interruption("the caller");
  const remedy = "run it once more; if it fails again, report this message to vise's maintainers";
  return new Refusal("@crash", forOperator(`vise itself failed: ${messageOf(error)}`, remedy));
}

export function interruption(by: string): Refusal {
  return new Refusal("@interrupted", forOperator(`interrupted by ${by}`, "run the command again"));
}

export function errorOutcome(cmd: string, error: unknown): AnyOutcome {
  const { key, failure } = refusalOf(error);
  return outcomeOf(cmd, conclude(new Map(), new Map([[key, failure]])));
}

/** Actions answer; they do not throw. */
export async function replying<Reply>(cmd: string, action: () => Promise<Reply>): Promise<Reply | AnyOutcome> {
  try {
    return await action();
  } catch (error) {
    return errorOutcome(cmd, error);
  }
}
