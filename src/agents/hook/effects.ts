import { statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { shellSteps } from "../../text/shell-words.js";
import { ifPresent } from "../../util/files.js";

/** A `write` goes through a link to one file. A `remove` takes the link itself, or a folder with all it holds. */
export type Effect =
  | { kind: "write" | "remove"; path: string }
  | { kind: "record" | "review" | "add" | "capture" | "fuzz" | "accept" | "merge" };

const LAUNCHERS =
  /^(env|sudo|time|timeout|nice|nohup|command|exec|xargs|npx|npm|pnpm|pnpx|yarn|bun|bunx|node|if|then|elif|else|while|until|do|!|\{|\w+=.*)$/s;
const VISE = /^vise(@.*|\.[cm]?js)?$/;
const SHELLS = /^(ba|da|z|k)?sh$/;
const WATCHED = /^(cd|pushd|eval|git|rm|unlink|mv|cp|install|rsync|ln|tee|truncate|shred|sponge|sed|perl|dd|find)$/;
const LAUNCHER_WORDS = /^(-.*|\d.*|run|exec|dlx|x)$/;
const OPTIONS_WITH_VALUE = /^(-[Cuwp]|--(filter|dir|cwd|prefix|package|workspace))$/;

/** What a shell script would do that concerns the baseline, as far as its text shows. */
export function* effectsOf(script: string, start: string): Generator<Effect> {
  let cwd = start;
  const outer: string[] = [];
  for (const step of shellSteps(script)) {
    if (step === "(") outer.push(cwd);
    else if (step === ")") cwd = outer.pop() ?? cwd;
    else {
      yield* touching("write", step.outputs, cwd);
      const [program = "", ...args] = launched(step.words);
      if (program === "cd" || program === "pushd") cwd = pathOf(operandsOf(args)[0] ?? "~", cwd);
      else yield* programEffects(basename(program), args, cwd);
    }
  }
}

/** Skips assignments, and the programs that only start another. */
function launched(words: string[]): string[] {
  const first = words.findIndex((word, index) => {
    const name = basename(word);
    if (/^\w+=/.test(word) || LAUNCHERS.test(name)) return false;
    if (index === 0) return true;
    if (OPTIONS_WITH_VALUE.test(words[index - 1] ?? "")) return false;
    return !LAUNCHER_WORDS.test(word);
  });
  if (first < 0) return [];
  // `npm install` and `pnpm rm` name packages, not files.
  const subcommand = /^(npm|pnpm|yarn|bun)$/.test(words[first - 1] ?? "") && WATCHED.test(words[first] ?? "");
  return subcommand ? [] : words.slice(first);
}

function programEffects(program: string, args: string[], cwd: string): Iterable<Effect> {
  const operands = operandsOf(args);
  if (VISE.test(program)) return viseEffects(args);
  if (SHELLS.test(program)) {
    const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
    return flag < 0 ? [] : effectsOf(args[flag + 1] ?? "", cwd);
  }
  switch (program) {
    case "eval":
      return effectsOf(args.join(" "), cwd);
    case "git":
      return gitEffects(args, cwd);
    case "rm":
    case "unlink":
      return touching("remove", operands, cwd);
    case "tee":
    case "truncate":
    case "shred":
    case "sponge":
      return touching("write", operands, cwd);
    case "sed":
    case "perl":
      return args.some((arg) => /^(-[Enprsluz0]*i|--in-place)/.test(arg)) ? touching("write", operands, cwd) : [];
    case "dd":
      return args.flatMap((arg) => (arg.startsWith("of=") ? touching("write", [arg.slice(3)], cwd) : []));
    case "find":
      return findEffects(args, cwd);
    case "mv":
    case "cp":
    case "install":
    case "rsync":
    case "ln":
      return transferEffects(program, args, cwd);
    default:
      return [];
  }
}

function viseEffects(args: string[]): Effect[] {
  const line = args[0] === "--" ? args.slice(1) : args;
  const own = line.includes("--") ? line.slice(0, line.indexOf("--")) : line;
  if (own.includes("--help") || own.includes("-h")) return [];
  const [kind] = operandsOf(own.filter((_, index) => !/^(-C|--dir)$/.test(own[index - 1] ?? "")));
  if (kind === "record" && !line.includes("--preview")) return [{ kind }];
  if ((kind === "add" || kind === "capture") && !own.includes("--propose")) return [{ kind }];
  if (kind === "fuzz" && own.some((word) => /^--accept(=|$)/.test(word))) return [{ kind: "accept" }];
  if (kind === "fuzz" && own.includes("--save")) return [{ kind }];
  return kind === "review" || kind === "merge" ? [{ kind }] : [];
}

function gitEffects([first = "", ...rest]: string[], cwd: string): Iterable<Effect> {
  if (first === "-C") return gitEffects(rest.slice(1), pathOf(rest[0] ?? ".", cwd));
  if (first.startsWith("-")) return gitEffects(first === "-c" ? rest.slice(1) : rest, cwd);
  if (first === "checkout" || first === "restore") return restoreEffects(first, rest, cwd);
  return first === "rm" || first === "mv" ? programEffects(first, rest, cwd) : [];
}

/** Restoring from HEAD undoes an edit. Restoring from another commit installs another baseline. */
function restoreEffects(subcommand: string, args: string[], cwd: string): Effect[] {
  const words = args.flatMap((arg) => arg.split(/(?<=^--source)=/));
  const flag = words.findIndex((word) => word === "-s" || word === "--source");
  const named = words.slice(0, words.includes("--") ? words.indexOf("--") : -1);
  const source = subcommand === "restore" ? flag >= 0 && words[flag + 1] : operandsOf(named)[0];
  return source && source !== "HEAD"
    ? touching(
        // Like a removal, it reaches all that is inside a folder.
        "remove",
        operandsOf(words).filter((word) => word !== source),
        cwd,
      )
    : [];
}

/** Only a deletion with no name filter: which files a filter selects is left to the gate. */
function findEffects(args: string[], cwd: string): Effect[] {
  if (!args.includes("-delete") || args.some((arg) => /^-(i?name|i?path|i?regex|empty)$/.test(arg))) return [];
  const firstOption = args.findIndex((arg) => arg.startsWith("-"));
  return touching("remove", args.slice(0, firstOption), cwd);
}

function transferEffects(program: string, args: string[], cwd: string): Effect[] {
  const operands = operandsOf(args);
  const folderFirst = program !== "rsync" && args.includes("-t");
  const target = pathOf((folderFirst ? operands.shift() : operands.pop()) ?? ".", cwd);
  const sources = operands.flatMap((word) => expand(word, cwd));
  const intoFolder = ifPresent(() => statSync(target))?.isDirectory();
  return [
    ...(program === "mv" ? sources.map((path): Effect => ({ kind: "remove", path })) : []),
    ...sources.map((path): Effect => ({ kind: "write", path: intoFolder ? join(target, basename(path)) : target })),
  ];
}

function operandsOf(args: string[]): string[] {
  return args.filter((arg) => arg !== "" && !arg.startsWith("-"));
}

function touching(kind: "write" | "remove", words: string[], cwd: string): Effect[] {
  return words.flatMap((word) => expand(word, cwd)).map((path) => ({ kind, path }));
}

function expand(word: string, cwd: string): string[] {
  const isGlob = /^[^\s$()|\\]+$/.test(word) && isDynamicPattern(word);
  const matches = isGlob
    ? globSync(word.replace(/\*+/g, "*"), { cwd, onlyFiles: false, expandDirectories: false })
    : [];
  return [word, ...matches].map((path) => pathOf(path, cwd));
}

function pathOf(word: string, cwd: string): string {
  const home = word.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, homedir);
  return resolve(cwd, home.replace(/^\$(PWD|\{PWD\})(?=\/|$)/, "."));
}
