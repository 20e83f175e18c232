// Confinement on macOS. It can forbid but not mount, so a command sees the side's real paths and the host's ports.

import { spawnSync } from "node:child_process";
import { findProgram } from "../../util/programs.js";
import type { Sandbox, View } from "./sandbox.js";

/** Where people and their programs keep things. The rest of the disk is the system's. */
const PRIVATE = ["/Users", "/Volumes", "/private/tmp", "/private/var/tmp", "/private/var/folders", "/private/var/root"];
const DEVICES = '(literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (regex #"^/dev/(fd/|ttys)[0-9]+$")';
/** Enough to look up the user, and to watch files. Other services could act for the command, outside its sandbox. */
const SERVICES = ["system.opendirectoryd.libinfo", "system.notification_center", "system.logger", "FSEvents"];

/** Undefined where it does not start, as inside another sandbox. */
export function seatbelt(folder: string): Sandbox | undefined {
  const program = findProgram("sandbox-exec");
  if (!program) return undefined;
  const words = (view: View): string[] => [program, "-p", profileOf(view, listeningPorts())];
  const empty = { cwd: "/", home: "/", readable: [], writable: [], hidden: [], overlays: [], folder };
  const { status } = spawnSync(program, [...words(empty).slice(1), "/bin/sh", "-c", ":"], { cwd: "/" });
  return status === 0 ? { hasMounts: false, hasOverlays: false, words } : undefined;
}

/** Of the rules that match, the last one decides. */
function profileOf({ readable, writable, hidden }: View, takenPorts: readonly number[]): string {
  const under = (path: string): string => `(subpath ${JSON.stringify(path)})`;
  const own = writable.map(({ from }) => under(from));
  // A rule with no filter would match everything.
  const rule = (action: string, filters: readonly string[]): string[] =>
    filters.length > 0 ? [`(${action} ${filters.join(" ")})`] : [];
  return [
    "(version 1)",
    "(deny default)",
    "(allow process-fork process-exec sysctl-read pseudo-tty ipc-posix-sem ipc-posix-shm ipc-sysv-sem ipc-sysv-shm)",
    "(allow signal process-info* (target same-sandbox))",
    ...rule(
      "allow mach-lookup",
      SERVICES.map((name) => `(global-name "com.apple.${name}")`),
    ),
    "(allow file-read* file-map-executable)",
    ...rule("deny file-read-data", [...PRIVATE, ...hidden].map(under)),
    ...rule("allow file-read-data", [...readable.map(({ from }) => under(from)), ...own]),
    ...rule("allow file-write* file-ioctl", [DEVICES, ...own]),
    "(allow system-socket)",
    ...rule("allow network-bind network-inbound", ['(local ip "localhost:*")', ...own]),
    ...rule("allow network-outbound", ['(remote ip "localhost:*")', ...own]),
    ...rule(
      "deny network-outbound",
      takenPorts.map((port) => `(remote ip "localhost:${port}")`),
    ),
  ].join("\n");
}

/** A profile cannot ask who started a server, so it names those that were there before the command. */
function listeningPorts(): number[] {
  const { stdout } = spawnSync(findProgram("netstat") ?? "/usr/sbin/netstat", ["-an", "-p", "tcp"], {
    encoding: "utf8",
  });
  return [...new Set([...(stdout ?? "").matchAll(/\.(\d+)\s+\S+\s+LISTEN/g)].map(([, port]) => Number(port)))];
}
