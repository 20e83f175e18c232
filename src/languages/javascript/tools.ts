// The programs that test scripts run. Instrumented files would fail every check, and no check runs the code.

const CHECKERS = [
  ...["eslint", "standard", "semistandard", "ts-standard", "xo", "jshint", "jslint", "jscs", "tslint", "oxlint"],
  ...["biome", "prettier", "dprint", "eclint", "tsd", "dtslint", "attw", "publint", "knip", "size-limit", "aud"],
  ...["codecov", "coveralls", "snazzy", "stylelint", "vue-tsc", "svelte-check", "neostandard", "lockfile-lint"],
];
const COVERAGE_WRAPPERS = ["nyc", "c8", "istanbul"];
const RUNNERS = ["vitest", "jest", "jest-cli", "mocha", "ava", "tape", "tap", "uvu", "react-scripts", "borp"];
/** These find their test files by a pattern, take long to start each, and fail one that has no test. */
const NEEDS_TESTS_IN_EVERY_FILE = /\b(vitest|jest|ava|react-scripts|craco|vue-cli-service)\b/;

/** The package whose program this is, by the real path of its script. It is empty for a script of the project's. */
export function programAt(path: string): string {
  return /.*\/node_modules\/(?:@[^/]+\/)?([^/]+)\//.exec(path)?.[1] ?? "";
}

export function isCheck(program: string, args: readonly string[]): boolean {
  return CHECKERS.includes(program) || (program === "typescript" && args.includes("--noEmit"));
}

export function isRunner(program: string, nodeFlags: readonly string[]): boolean {
  return RUNNERS.includes(program) || nodeFlags.includes("--test");
}

/** A runner's arguments, such that it goes on after a failure and measures no coverage, which takes longer than many suites do. */
export function argumentsFor(program: string, args: readonly string[], major = Infinity): string[] {
  const without = (flags: RegExp): string[] => args.filter((word) => !flags.test(word));
  const others = without(/^--(coverage(\.enabled)?|collectCoverage|no-coverage)(=\w+)?$|^--bail=/);
  if (program === "vitest")
    return [...others, "--coverage.enabled=false", ...(args.includes("--bail") ? [] : ["--bail=0"])];
  if (program.startsWith("jest"))
    return [
      "--coverage=false",
      "--bail=0",
      ...others.filter((word, at) => !isBail(word) && !(isBail(others[at - 1]) && /^\d+$/.test(word))),
    ];
  if (program !== "mocha" && program !== "ava") return [...args];
  // Their settings may say so too. Mocha refuses this flag before its version 6.
  const goesOn = program === "ava" ? ["--no-fail-fast"] : major >= 6 ? ["--no-bail"] : [];
  return [...goesOn, ...without(/^(--bail|-b|--fail-fast)$/)];
}

function isBail(word: string | undefined): boolean {
  return word === "--bail" || word === "-b";
}

export function needsTestsInEveryFile(script: string): boolean {
  return NEEDS_TESTS_IN_EVERY_FILE.test(script);
}

const WRAPPER_FLAGS_WITH_VALUES = [
  ...["-[rxneiot]", "--reporter", "--exclude", "--include", "--extension", "--require", "--lines", "--branches"],
  ...[
    "--functions",
    "--statements",
    "--src",
    "--config",
    "--nycrc-path",
    "--report*-dir",
    "--temp-dir*",
    "--report",
    "--dir",
  ],
];

/** Runs the command that a coverage tool is given. */
const UNWRAP = `[ "$1" = cover ] && shift
while :; do case $1 in *=*|--) shift ;; ${WRAPPER_FLAGS_WITH_VALUES.join("|")}) shift 2 ;; -*) shift ;; *) break ;; esac; done
case $1 in ""|report|check-coverage|merge|instrument) ;; *.js|*.cjs|*.mjs) exec node "$@" ;; *) exec "$@" ;; esac`;

/** Shell scripts, by their names, for the tools that a script names and the project has not installed. */
export const STAND_INS: ReadonlyMap<string, string> = new Map([
  ...CHECKERS.map((name) => [name, ":"] as const),
  ...COVERAGE_WRAPPERS.map((name) => [name, UNWRAP] as const),
]);
