// An imitation of the sandboxes in which Claude Code and Codex run an agent's commands.
import { existsSync } from "node:fs";
import { temporaryFolder } from "./folder.js";
import { requireTool } from "./processes.js";
import { CLI, type Project } from "./project.js";
import { parseReply } from "./replies.js";

const PRIVATE = ["--unshare-user", "--disable-userns", "--unshare-net", "--unshare-pid", "--die-with-parent"];

// Of the calls that Codex denies without network access: connect, accept, accept4, bind, listen, getpeername,
// getsockname, shutdown, sendmmsg, recvmmsg, getsockopt and setsockopt.
const SOCKET_CALLS = {
  x64: [42, 43, 288, 49, 50, 52, 51, 48, 307, 299, 55, 54],
  arm64: [203, 202, 242, 200, 201, 205, 204, 210, 269, 243, 209, 208],
};

/** A seccomp program that answers those calls with EPERM. */
function socketFilter(): Buffer {
  const [LOAD, IF_EQUAL, RETURN, EPERM, ALLOW] = [0x20, 0x01000015, 0x06, 0x00050001, 0x7fff0000];
  const denials = SOCKET_CALLS[process.arch].flatMap((call) => [IF_EQUAL, call, RETURN, EPERM]);
  return Buffer.from(Uint32Array.of(LOAD, 0, ...denials, RETURN, ALLOW).buffer);
}

interface Limits {
  /** Besides `.git`. Claude Code mounts /dev/null on one that does not exist. */
  readOnly?: string[];
  /** Files that may not be read, which Claude Code also covers with /dev/null. */
  hidden?: string[];
  /** False denies socket calls, as Codex does. */
  sockets?: boolean;
}

/** Gives a function that runs vise where only the project and a temporary folder are writable, and returns its reply. */
export function agentSandbox(repo: Project, { readOnly = [], hidden = [], sockets = true }: Limits = {}) {
  requireTool("bwrap", ["--ro-bind", "/", "/", ...PRIVATE, "true"], "bubblewrap");
  const tmp = temporaryFolder();
  const installed = repo.path("node_modules/vise/dist/bin/vise.cjs");
  const denied = [".git", ...readOnly].map((path) => repo.path(path));
  repo.home.write({ filter: socketFilter() });
  const words = [
    ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--cap-drop", "ALL", ...PRIVATE],
    ...[repo.root, tmp.root].flatMap((path) => ["--bind", path, path]),
    ...denied.flatMap((path) => ["--ro-bind", existsSync(path) ? path : "/dev/null", path]),
    ...hidden.flatMap((path) => ["--ro-bind", "/dev/null", repo.path(path)]),
    ...(sockets ? [] : ["--seccomp", "9"]),
    ...[process.execPath, existsSync(installed) ? installed : CLI],
  ];
  // An agent reads through real pipes, where Node would give the sandbox sockets.
  const script = 'set -o pipefail; { bwrap "$@" 9< "$HOME/filter" 2>&1 >&3 < /dev/null | cat >&2; } 3>&1 | cat';
  return async (args: string) => {
    const command = ["-c", script, "bash", ...words, ...args.split(" "), "--json"];
    return parseReply(await repo.spawn("bash", command, { env: { TMPDIR: tmp.root } }).finished);
  };
}
