import type { Briefing } from "../src/suite/protocol.js";

let host: Intl.ResolvedDateTimeFormatOptions | undefined;

/** The zone and locale that this worker started in. */
function hostSettings(): Intl.ResolvedDateTimeFormatOptions {
  host ??= new Intl.DateTimeFormat().resolvedOptions();
  return host;
}

export function inZone(tz: string): boolean {
  const plain = (zone: string): string => zone.replace(/^Etc\//, "");
  // Asking Intl loads its data, which the pinned environment need not wait for.
  return (!host && process.env.TZ === tz) || plain(hostSettings().timeZone ?? "") === plain(tz);
}

/** Whether this worker's surroundings could explain a mismatch by themselves. */
export function isForeign({ stubs, env }: Pick<Briefing, "stubs" | "env">): boolean {
  const language = stubs.lang.replace(/[.@].*/, "");
  const locale = language === "C" || language === "POSIX" ? "en-US" : language.replace("_", "-");
  const lacksEnv = Object.entries(env).some(([name, value]) => process.env[name] !== value);
  return !inZone(stubs.tz) || hostSettings().locale !== locale || Boolean(process.env.FORCE_COLOR) || lacksEnv;
}
