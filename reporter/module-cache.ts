import { join } from "node:path";
import type { Vitest } from "vitest/node";

/**
 * Vitest can keep transformed modules between runs, with their imports resolved, and 5 does so by default. After a
 * linked dependency moves, the old one would still be what gets judged. So a judged run starts with an empty cache.
 */
export function useFreshModuleCache(vitest: Vitest, emptyFolder: () => string): void {
  const settings = [vitest.getRootProject(), ...vitest.projects]
    .flatMap(({ config }): object[] => [config, config.experimental])
    .filter((config) => Reflect.get(config, "fsModuleCache"));
  if (settings.length === 0) return;
  const fsModuleCachePath = join(emptyFolder(), "modules");
  for (const config of settings) Object.assign(config, { fsModuleCachePath });
}
