import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Stubs } from "../model/baseline.js";

const FIXED = {
  VISE: "1",
  CI: "1",
  NO_COLOR: "1",
  TERM: "dumb",
  COLUMNS: "80",
  SOURCE_DATE_EPOCH: "0",
  PYTHONHASHSEED: "0",
};

/** The variables that are the same for every probe on every machine. */
function constantVariables({ tz, lang, seed }: Stubs): Record<string, string> {
  return { ...FIXED, TZ: tz, LANG: lang, LC_ALL: lang, VISE_SEED: seed };
}

/** What vise sets, and so a manifest may not. */
export const RESERVED_VARIABLES: readonly string[] = [
  ...Object.keys(FIXED),
  ...["TZ", "LANG", "LC_ALL", "VISE_SEED", "HOME", "PATH", "TMPDIR"],
  ...["VISE_ROOT", "VISE_TMP", "VISE_CASE", "VISE_OUT", "VISE_PORT", "VISE_COVERAGE"],
];

/** All that a command of this project learns from its surroundings, but for its scratch folder and its own `env`. */
export function projectEnvironment(
  root: string,
  { stubs, env }: { stubs: Stubs; env: { pass: readonly string[] } },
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
