import { Folder } from "./folder.js";
import { requireTool } from "./processes.js";
import { CLI, type Project } from "./project.js";
import { parseReply } from "./replies.js";

/** Runs vise on a copy of the project on a small disk of its own, after `spoil`, and returns what the disk then holds. */
export async function onSmallDisk(repo: Project, spoil: string, args: string) {
  requireTool("unshare", ["-rm", "mount", "-t", "tmpfs", "tmpfs", "/tmp"], "util-linux");
  const script = `set -e
    rm -rf "$HOME/after"; mkdir -p "$HOME/disk"; mount -t tmpfs -o size=1m tmpfs "$HOME/disk"
    cp -a . "$HOME/disk"; cd "$HOME/disk"
    trap 'cp -a "$HOME/disk" "$HOME/after"' EXIT
    ${spoil}
    "$@"`;
  const command = [process.execPath, CLI, ...args.split(" "), "--json"];
  const result = await repo.spawn("unshare", ["-rm", "sh", "-c", script, "sh", ...command]).finished;
  return { reply: parseReply(result), after: new Folder(repo.home.path("after")) };
}
