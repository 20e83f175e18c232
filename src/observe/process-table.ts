import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

const linux = process.platform === "linux";

/** When a process started, in the system's own terms. With its id, this tells it from a later one that reuses the id. */
export function startTimeOf(pid: number): string | undefined {
  return (linux ? statFields(pid)[19] : ps("-o", "lstart=", "-p", String(pid)).trim()) || undefined;
}

/** Whether some member of a process group has `text` in its environment. */
export function groupCarries(group: number, text: string): boolean {
  if (!linux) {
    const rows = ps("-axEww", "-o", "pgid=,command=").split("\n");
    return rows.some((row) => Number.parseInt(row, 10) === group && row.includes(text));
  }
  return readdirSync("/proc")
    .map(Number)
    .some((pid) => pid > 0 && statFields(pid)[2] === String(group) && readProc(pid, "environ").includes(text));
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

function ps(...args: string[]): string {
  return spawnSync("/bin/ps", args, { encoding: "utf8", env: { LC_ALL: "C", TZ: "UTC" } }).stdout ?? "";
}
