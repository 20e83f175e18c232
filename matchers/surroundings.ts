import { realpathSync } from "node:fs";
import type { WorkerConfig } from "../src/probes/vitest/protocol.js";
import { ifPresent } from "../src/util/files.js";

let host: Intl.ResolvedDateTimeFormatOptions | undefined;

/** The zone and locale that this worker started in. */
function hostSettings(): Intl.ResolvedDateTimeFormatOptions {
  host ??= new Intl.DateTimeFormat().resolvedOptions();
  return host;
}

let utc: boolean | undefined;

function systemIsUtc(): boolean {
  utc ??= ifPresent(() => realpathSync("/etc/localtime"))?.endsWith("/UTC") ?? true;
  return utc;
}

export function inZone(tz: string): boolean {
  const plain = (zone: string): string => zone.replace(/^Etc\//, "");
  // Asking Intl loads its data, which a worker in the pinned environment, or on a plain server, need not wait for.
  const evident = process.env.TZ === tz || (tz === "UTC" && process.env.TZ === undefined && systemIsUtc());
  return (!host && evident) || plain(hostSettings().timeZone ?? "") === plain(tz);
}

/** Whether this worker's surroundings could explain a mismatch by themselves. */
export function isForeign({ stubs, env }: Pick<WorkerConfig, "stubs" | "env">): boolean {
  const language = stubs.lang.replace(/[.@].*/, "");
  const locale = language === "C" || language === "POSIX" ? "en-US" : language.replace("_", "-");
  const lacksEnv = Object.entries(env).some(([name, value]) => process.env[name] !== value);
  return !inZone(stubs.tz) || hostSettings().locale !== locale || Boolean(process.env.FORCE_COLOR) || lacksEnv;
}
