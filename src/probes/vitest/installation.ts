import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { type Failure, repairable } from "../../model/failure.js";
import { ifPresent } from "../../util/files.js";

/** Where a module is as the user's project sees it, which need not be where vise is installed. */
export function resolveFrom(folder: string, specifier: string): string | undefined {
  try {
    return createRequire(join(folder, "package.json")).resolve(specifier);
  } catch {
    return undefined;
  }
}

export function usesVitest(root: string): boolean {
  const manifest = ifPresent(() => readFileSync(join(root, "package.json"), "utf8")) ?? "";
  const configured = readdirSync(root).some((name) => name.startsWith("vitest.config."));
  return configured || /"vitest"\s*:/.test(manifest) || existsSync(join(root, "node_modules", "vitest"));
}

/** Why the Vitest that `folder` sees cannot be driven, if it cannot. */
export function vitestProblem(folder: string): Failure | undefined {
  const manifest = resolveFrom(folder, "vitest/package.json");
  if (!manifest) return repairable(`vise.toml has [vitest], but Vitest is not installed in ${folder}`, INSTALL);
  return versionProblem(String(JSON.parse(readFileSync(manifest, "utf8")).version));
}

const INSTALL =
  "install the project's dependencies, with vitest 4.1 or 5; if no test file holds probes, the operator can remove [vitest] instead";

export function versionProblem(version: string): Failure | undefined {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return major > 4 || (major === 4 && minor >= 1) ? undefined : repairable(`Vitest ${version} is too old`, INSTALL);
}
