import type { Stubs } from "../verdict/baseline.js";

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
export function constantVariables({ tz, lang, seed }: Stubs): Record<string, string> {
  return { ...FIXED, TZ: tz, LANG: lang, LC_ALL: lang, VISE_SEED: seed };
}

/** What vise sets, and so a manifest may not. */
export const PINNED_VARIABLES: readonly string[] = [
  ...Object.keys(FIXED),
  ...["TZ", "LANG", "LC_ALL", "VISE_SEED", "HOME", "PATH", "TMPDIR"],
  ...["VISE_ROOT", "VISE_TMP", "VISE_CASE", "VISE_OUT", "VISE_PORT", "VISE_COVERAGE"],
];
