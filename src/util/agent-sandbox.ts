// Nothing tells a process that it is inside a coding agent's sandbox, so messages go by what was denied.

import { accessSync, constants } from "node:fs";
import { homedir } from "node:os";
import { errorCode } from "./files.js";

export const LEAVE_SANDBOX = "ask the operator to run this outside the sandbox";

/** A mount denies with EROFS, Landlock with EACCES, and seccomp and macOS with EPERM. */
export function isDenial(error: unknown): boolean {
  return ["EROFS", "EACCES", "EPERM"].includes(errorCode(error) ?? "");
}

/** The mark that all such sandboxes share. A program's own words are no guide: npm reports it as a missing file. */
export function isHomeReadOnly(): boolean {
  try {
    accessSync(homedir(), constants.W_OK);
    return false;
  } catch (error) {
    return isDenial(error);
  }
}
