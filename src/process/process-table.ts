import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

const linux = process.platform === "linux";
const PS = "/bin/ps";

interface Member {
  pid: number;
  group: number;
}

/** When a process started, in the system's own terms. With its id, this tells it from a later one that reuses the id. */
export function startTimeOf(pid: number): string | undefined {
  return (linux ? statFields(pid)[19] : outputOf(PS, "-o", "lstart=", "-p", String(pid)).trim()) || undefined;
}

/** The processes that have `text` in their environment. */
export function processesCarrying(text: string): Member[] {
  if (!linux) return listedCarrying(text, PS);
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && readProc(pid, "environ").includes(text))
    .map((pid) => ({ pid, group: Number(statFields(pid)[2]) }));
}

/** The same without /proc, from the `ps` of macOS. */
export function listedCarrying(text: string, ps: string): Member[] {
  return outputOf(ps, "-axEww", "-o", "pid=,pgid=,command=")
    .split("\n")
    .filter((row) => row.includes(text))
    .map((row) => row.trim().split(/\s+/, 2).map(Number))
    .map(([pid = 0, group = 0]) => ({ pid, group }));
}

/** The fields of /proc/PID/stat from the state on. The name before it may hold spaces and parentheses. */
function statFields(pid: number): string[] {
  const stat = readProc(pid, "stat");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

function outputOf(ps: string, ...args: string[]): string {
  // The environments of a desktop's processes exceed the default buffer, and the newest processes come last.
  return spawnSync(ps, args, { encoding: "utf8", env: { LC_ALL: "C", TZ: "UTC" }, maxBuffer: Infinity }).stdout ?? "";
}
