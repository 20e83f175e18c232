import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Manifest } from "../manifest/manifest.js";
import { constantVariables } from "../manifest/variables.js";

/** All that a command of this project learns from its surroundings, but for its scratch folder and its own `env`. */
export function projectEnvironment(
  root: string,
  { stubs, env }: Pick<Manifest, "stubs" | "env">,
): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const name of ["HOME", "PATH", ...env.pass]) {
    const value = process.env[name];
    if (value !== undefined) variables[name] = value;
  }
  const binaries = join(root, "node_modules", ".bin");
  if (existsSync(binaries)) variables.PATH = [binaries, variables.PATH ?? "/usr/bin:/bin"].join(delimiter);
  return { ...variables, ...constantVariables(stubs), VISE_ROOT: root };
}
