import { spawnSync } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";
import { errorCode } from "../util/files.js";

/** Node cannot make a named pipe by itself. */
export function makeFifos(paths: readonly string[]): void {
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH}`, LC_ALL: "C" };
  const { status, stderr, error } = spawnSync("mkfifo", paths, { env, encoding: "utf8" });
  if (status !== 0) throw Object.assign(new Error(error?.message ?? stderr.trim()), { code: "EFIFO" });
}

/** Opens the reading end without waiting for a writer. */
export function openReader(path: string): number {
  return openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
}

/** Whether any process has the reading end open. The kernel knows, even of one in another container. */
export function hasReader(path: string): boolean {
  try {
    closeSync(openSync(path, constants.O_WRONLY | constants.O_NONBLOCK));
    return true;
  } catch (error) {
    if (errorCode(error) === "ENXIO" || errorCode(error) === "ENOENT") return false;
    throw error;
  }
}
