// Confinement on Linux. The root is built from nothing, because a read-only mount still lets a command connect to a
// socket in it, and sockets may lie anywhere.

import { execFile } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isAmong } from "../../model/paths.js";
import { installedBubblewrap } from "../../util/programs.js";
import type { Overlay, Sandbox, View } from "./sandbox.js";
import { SYSTEM_FOLDERS } from "./toolchains.js";

const ISOLATION = [
  ...["--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-net", "--unshare-uts", "--hostname", "localhost"],
  ...["--cap-drop", "ALL", "--die-with-parent", "--new-session"],
];
/** Stands in for root, which programs such as PostgreSQL refuse. */
const UNPRIVILEGED = 1000;

/** Undefined where it does not start. `folder` is new, and on the file system of the sides. */
export async function bubblewrap(folder: string): Promise<Sandbox | undefined> {
  const program = installedBubblewrap();
  if (!program) return undefined;
  const starts = (overlays: Overlay[]): Promise<boolean> => {
    const view = { cwd: "/", home: "/", readable: [], writable: [], hidden: [], overlays, folder };
    return new Promise((resolve) =>
      execFile(program, [...argumentsFor(view), "/bin/sh", "-c", ":"], (error) => resolve(!error)),
    );
  };
  const [lower, upper, work] = [join(folder, "lower"), join(folder, "upper"), join(folder, "work")];
  for (const each of [lower, upper, work]) mkdirSync(each, { recursive: true });
  // Overlays need bubblewrap 0.11, and a file system that is no overlay itself.
  const hasOverlays = await starts([{ layers: [lower], at: "/mnt", emptied: [], upper: { folder: upper, work } }]);
  if (!hasOverlays && !(await starts([]))) return undefined;
  return { hasMounts: true, hasOverlays, words: (view) => [program, ...argumentsFor(view)] };
}

export function overlayArguments({ layers, at, emptied, upper }: Overlay): string[] {
  const sources = layers.flatMap((layer) => ["--overlay-src", layer]);
  return [
    ...sources,
    ...(upper ? ["--overlay", upper.folder, upper.work] : ["--tmp-overlay"]),
    at,
    ...emptied.flatMap((path) => ["--tmpfs", path]),
  ];
}

function argumentsFor(view: View): string[] {
  const [uid, gid] = [process.getuid?.() || UNPRIVILEGED, process.getgid?.() || UNPRIVILEGED];
  const shown = [...SYSTEM_FOLDERS, ...view.readable.map(({ at }) => at)];
  const isCovered = (path: string): boolean => shown.some((place) => place !== path && isAmong(path, [place]));
  // Each ends with its place.
  const mounts = [
    ...SYSTEM_FOLDERS.flatMap(systemMount),
    ["--dev", "/dev"],
    ["--proc", "/proc"],
    ["--tmpfs", "/var/tmp"],
    ...view.hidden.filter((path) => isCovered(path) && existsSync(path)).map((path) => ["--tmpfs", path]),
    ...accountMounts(view, uid, gid),
    ...view.readable.map(({ from, at }) => ["--ro-bind-try", from, at]),
    ...view.writable.map(({ from, at }) => ["--bind", from, at]),
    ...view.overlays.map((overlay) => overlayArguments(overlay)),
  ];
  const depth = (mount: string[]): number => (mount.at(-1) ?? "").split("/").length;
  return [
    ...[...ISOLATION, "--uid", String(uid), "--gid", String(gid)],
    ...mounts.sort((a, b) => depth(a) - depth(b)).flat(),
    ...["--remount-ro", "/", "--chdir", view.cwd, "--"],
  ];
}

function systemMount(path: string): string[][] {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  return [stats.isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path]];
}

/** Programs look up their user's name and home. */
function accountMounts({ folder, home }: View, uid: number, gid: number): string[][] {
  const entries = { passwd: `vise:x:${uid}:${gid}::${home}:/bin/sh`, group: `vise:x:${gid}:` };
  return Object.entries(entries).flatMap(([name, entry]) => {
    const system = `/etc/${name}`;
    if (!lstatSync(system, { throwIfNoEntry: false })?.isFile()) return [];
    // The first entry for an id counts.
    writeFileSync(join(folder, name), `${entry}\n${readFileSync(system, "utf8")}`);
    return [["--ro-bind", join(folder, name), system]];
  });
}
