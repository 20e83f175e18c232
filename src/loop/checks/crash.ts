import { posix } from "node:path";
import { simpleCommands } from "../../text/shell-words.js";

const INTERPRETER = /^(node|tsx|deno|python[\d.]*|ruby|perl|php|(ba|da|z)?sh|npx|bunx|env|exec)$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;

/** How shells and interpreters say that a program is not there. The group is its name. */
const MISSING = [
  /(\S+): (?:command )?not found$/gm,
  /(\S+): (?:No such file or directory|Permission denied)$/gm,
  /cannot open (\S+): No such file/g,
  /(?:Cannot find module|Could not find|can't open file) '([^']+)'/g,
  /No module named '?([\w.]+)'?$/gm,
];

/** What a check raises in its own lines when it is the code under test that is wrong or not written yet. */
const CODE_AT_FAULT = /^(Assertion|Attribute|Import|ModuleNotFound|Type)Error\b/m;

/** Whether the output says that the check's own program is missing or broke. The same words about other code do not count. */
export function isCrash(command: string, output: string, scripts: Readonly<Record<string, unknown>>): boolean {
  const own = programsOf(command, scripts);
  const isOwn = ([, name = ""]: RegExpExecArray): boolean =>
    own.some((program) => `/${name.replace(/^['"‘]|['"’]$/g, "")}`.endsWith(`/${program}`));
  if (MISSING.some((pattern) => [...output.matchAll(pattern)].some(isOwn))) return true;
  const frames = [...output.matchAll(/^ {2}File "([^"]+)", line \d+/gm)];
  return frames.length > 0 && frames.every(isOwn) && !CODE_AT_FAULT.test(output);
}

/** The tools that a command starts, and the scripts that it hands to interpreters. */
function programsOf(command: string, scripts: Readonly<Record<string, unknown>>): string[] {
  return commandsIn(command).flatMap(([program = "", ...args]) => {
    const [first, second] = args.filter((arg) => !arg.startsWith("-"));
    const name = posix.basename(program);
    if (INTERPRETER.test(name)) return [program, first ?? program].map(posix.normalize);
    const script = PACKAGE_MANAGER.test(name) && scripts[(first === "run" ? second : first) ?? ""];
    // Only the tools of a package's script: the files that it names are the agent's to write.
    const tools = typeof script === "string" ? commandsIn(script).flatMap(([tool]) => tool ?? []) : [];
    return [program, ...tools].map(posix.normalize);
  });
}

function commandsIn(script: string): string[][] {
  return simpleCommands(script).map(({ words }) => words.filter((word) => !/^\w+=/.test(word)));
}
