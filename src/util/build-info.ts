import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export interface Build {
  version: string;
  /** The commit that this copy was built from, where the build could tell. */
  revision?: string;
  /** Whether that checkout had uncommitted changes. */
  modified?: boolean;
}

/** The bundler fills this in. */
declare const VISE_BUILD: Build;

export function thisBuild(): Build {
  return VISE_BUILD;
}

/** The path of one of this package's built entry points. This code is bundled beside them, or one folder down, unless a test runs it. */
export function builtFile(name: string): string {
  const here = dirname(fileURLToPath(import.meta.url));
  if (import.meta.url.endsWith(".ts")) return join(here, "../../dist", name);
  return existsSync(join(here, name)) ? join(here, name) : join(dirname(here), name);
}
