// Test scripts also lint and measure coverage. Rewritten modules would fail both, and neither makes a call.

import { shellWord } from "../../../text/shell-words.js";

const CHECKERS = [
  ...["eslint", "standard", "semistandard", "ts-standard", "xo", "jshint", "jslint", "jscs", "tslint", "oxlint"],
  ...["biome", "prettier", "dprint", "eclint", "tsd", "dtslint", "attw", "publint", "knip", "size-limit", "aud"],
  ...["codecov", "coveralls", "snazzy"],
];
const COVERAGE_WRAPPERS = ["nyc", "c8", "istanbul"];
const MANAGERS = ["npm", "pnpm", "yarn"];

/** The programs that get a stand-in. */
export const TOOLS = [...CHECKERS, ...COVERAGE_WRAPPERS, ...MANAGERS, "npx", "tsc", "jest", "vitest"];

const QUIET = /^(-s|--silent|-q|--quiet|--if-present)$/;
const WRAPPER_ACTION = /^(report|check-coverage|merge|instrument)$/;
const WRAPPER_FLAG_WITH_VALUE =
  /^-([rxneiot]|-(reporter|exclude|include|extension|require|lines|branches|functions|statements|src|config|nycrc-path|reports?-dir|temp-dir(ectory)?|report|dir))$/;

export interface StandInCommand {
  script: string;
  /** Whether it names the tool itself, and must not find the stand-in again. */
  isReal?: boolean;
}

const SKIP = { script: ":" };
const lineOf = (words: string[]): string => words.map(shellWord).join(" ");

/** What to run in place of one of the tools. `scripts` are those of the package in the current folder. */
export function commandFor(name: string, args: string[], scripts: Record<string, unknown>): StandInCommand {
  const real = (words: string[]): StandInCommand => ({ script: lineOf([name, ...words]), isReal: true });
  if (CHECKERS.includes(name)) return SKIP;
  if (COVERAGE_WRAPPERS.includes(name)) return unwrapped(args);
  if (name === "tsc") return args.includes("--noEmit") ? SKIP : real(args);
  if (name === "npx") return { script: lineOf(args.slice(args.findIndex((word) => !word.startsWith("-")))) };
  if (!MANAGERS.includes(name)) return real(args.filter((word) => !/^--(coverage|collectCoverage$)/.test(word)));

  // The manager itself would run the pre and post scripts, and put the real tools first on PATH.
  const words = args.filter((word) => !QUIET.test(word));
  const isRun = /^run(-script)?$/.test(words[0] ?? "");
  const [task = "", ...rest] = isRun ? words.slice(1) : words;
  if (!isRun && task === "exec") return commandFor("npx", rest, scripts);
  const script = scripts[task];
  const isWorkspaces = name === "npm" && rest.some((word) => /^(-ws?$|--workspace)/.test(word));
  if (typeof script !== "string" || isWorkspaces) return real(args);
  if (/^(test:)?lint\b/.test(task)) return SKIP;
  return { script: `${script} ${lineOf(rest.filter((word) => word !== "--"))}`.trimEnd() };
}

function unwrapped(args: string[]): StandInCommand {
  let at = args[0] === "cover" ? 1 : 0;
  while (args[at]?.startsWith("-")) at += WRAPPER_FLAG_WITH_VALUE.test(args[at] ?? "") ? 2 : 1;
  const [program, ...rest] = args.slice(at);
  if (program === undefined || WRAPPER_ACTION.test(program)) return SKIP;
  const own = args[0] === "cover" ? rest.filter((word) => word !== "--") : rest;
  return { script: lineOf([...(/\.[cm]?js$/.test(program) ? ["node"] : []), program, ...own]) };
}
