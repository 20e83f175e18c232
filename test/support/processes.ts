import { symlinkSync } from "node:fs";
import { execaSync } from "execa";
import { vi } from "vitest";
import { temporaryFolder } from "./folder.js";

/** Polls until the condition gives something truthy, and returns that. The limit only catches a hang. */
export function until<T>(condition: () => T | Promise<T>) {
  return vi.waitUntil(condition, { timeout: 30_000, interval: 20 });
}

/** A zombie counts as dead: in a container, nothing may ever reap it. */
export function isAlive(pid: number): boolean {
  const state = execaSync("ps", ["-o", "stat=", "-p", String(pid)], { reject: false });
  if (state.exitCode === undefined) throw new Error(`Could not run ps: ${state.message}`);
  return /^[^Z]/.test(state.stdout.trim());
}

/** A `PATH` that holds these programs and no others. */
export function pathWith(...programs: string[]): string {
  const bin = temporaryFolder();
  for (const program of programs) {
    symlinkSync(execaSync("sh", ["-c", 'command -v "$1"', "sh", program]).stdout, bin.path(program));
  }
  return bin.root;
}

/** Fails the test, and says what to install, unless this command works here. */
export function requireTool(program: string, args: string[], debianPackage: string): void {
  const { failed, message } = execaSync(program, args, { reject: false });
  if (failed) throw new Error(`This test needs a working ${program} (on Debian: ${debianPackage}).\n${message}`);
}
