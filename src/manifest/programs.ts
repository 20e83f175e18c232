import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { shellSteps } from "../text/shell-words.js";
import { readPackage } from "../util/package-json.js";
import { moduleAt, SOURCE, statsAt } from "./source-files.js";

export const INTERPRETER =
  /^(?:node|nodejs|tsx|ts-node|vite-node|deno|bun|python[\d.]*|ruby|perl|php|lua|java|Rscript|(?:ba|da|z)?sh|source|\.)$/;

/** What may stand before a program: assignments, keywords, and launchers with their flags and durations. */
const PREFIX = /^(?:\w+=.*|-.*|[\d.]+[smh]?|env|exec|time|timeout|npx|bunx|if|then|else|do|!|\{)$/s;
const LAUNCHER = /^(?:npm|pnpm|yarn|bun|uv|poetry|pipenv|bundle)$/;
const PRELOAD = /^(?:-r|--require|--import|--preload|--(?:experimental-)?loader)$/;
const TAKES_FILE = /^--(?:config|tsconfig|project|env-file|import-map)$/;
const INLINE_CODE = /^(?:-e|--eval|--print)$/;
const OWN_ROOT = /^\$\{?VISE_ROOT\}?\//;

/** The project's files that a command runs, as opposed to reads: programs, interpreters' scripts and what they preload. */
export function programsOf(root: string, run: string): string[] {
  const programs = new ProgramSearch(root).inScript(run, ".");
  return [...new Set(programs)].filter((path) => !/^\.\.\/|(?:^|\/)node_modules\//.test(path));
}

class ProgramSearch {
  /** Scripts of package.json may call each other. */
  readonly #followed = new Set<string>();

  constructor(readonly root: string) {}

  inScript(script: string, start: string): string[] {
    const programs: string[] = [];
    const outer: string[] = [];
    let folder = start;
    for (const step of shellSteps(script)) {
      if (step === "(") outer.push(folder);
      else if (step === ")") folder = outer.pop() ?? folder;
      else if (step.words[0] === "cd") folder = pathFrom(folder, step.words[1] ?? "~");
      else programs.push(...this.#inCommand(step.words, folder));
    }
    return programs;
  }

  #inCommand(words: readonly string[], folder: string): string[] {
    const [program = "", ...rest] = words.slice(words.findIndex((word) => !PREFIX.test(word)));
    const name = posix.basename(program);
    if (name === "go" && rest[0] === "run") return this.#goFiles(rest.slice(1), folder);
    if (LAUNCHER.test(name)) {
      const launched = rest.slice(rest.findIndex((word) => !/^(?:-.*|run|exec)$/.test(word)));
      const script = readPackage(join(this.root, folder))?.scripts?.[launched[0] ?? ""];
      if (typeof script === "string") return this.#inPackageScript(script, folder);
      if (name !== "bun") return rest.length > 0 ? this.#inCommand(launched, folder) : [];
    }
    if (INTERPRETER.test(name)) return this.#scripts(name, rest, folder);
    const path = pathFrom(folder, program);
    return (program.includes("/") || SOURCE.test(program)) && statsAt(this.root, path)?.isFile() ? [path] : [];
  }

  #inPackageScript(script: string, folder: string): string[] {
    if (this.#followed.has(`${folder}\0${script}`)) return [];
    this.#followed.add(`${folder}\0${script}`);
    return this.inScript(script, folder);
  }

  /** A word that names no code is passed over, as a subcommand or a flag's value. */
  #scripts(interpreter: string, words: readonly string[], folder: string): string[] {
    const isPython = interpreter.startsWith("python");
    const found = (word: string): string[] => {
      const file = moduleAt(this.root, pathFrom(folder, word));
      return file && (SOURCE.test(file) || !posix.basename(file).includes(".")) ? [file] : [];
    };
    const scripts: string[] = [];
    const pending = words.flatMap(
      (word) => /^(--[\w-]+)=(.*)|^(-[mr])(.+)/s.exec(word)?.slice(1).filter(Boolean) ?? word,
    );
    for (let word = pending.shift(); word !== undefined; word = pending.shift()) {
      if (interpreter.endsWith("sh")) {
        if (/^-\w*c$/.test(word)) return this.inScript(pending[0] ?? "", folder);
      } else if (isPython ? word === "-c" : INLINE_CODE.test(word)) break;
      if (isPython && word === "-m") {
        const path = (pending.shift() ?? "").replaceAll(".", "/");
        const [module] = [`${path}.py`, `${path}/__main__.py`].flatMap(found);
        if (module) return [module];
      } else if (PRELOAD.test(word)) scripts.push(...found(pending.shift() ?? ""));
      else if (TAKES_FILE.test(word) || (word === "-I" && !isPython)) pending.shift();
      else if (!word.startsWith("-") && (SOURCE.test(word) || found(word).length > 0))
        return [...scripts, ...found(word)];
    }
    return scripts;
  }

  /** `go run` takes a list of files, or one package's folder. */
  #goFiles(words: readonly string[], folder: string): string[] {
    const first = words.findIndex((word) => /^\.(?:\/|$)|\.go$/.test(word));
    if (first < 0) return [];
    const paths = words.slice(first).map((word) => pathFrom(folder, word));
    const [target = ""] = paths;
    if (statsAt(this.root, target)?.isDirectory()) {
      const names = readdirSync(join(this.root, target)).filter((name) => /(?<!_test)\.go$/.test(name));
      return names.sort().map((name) => posix.join(target, name));
    }
    const end = paths.findIndex((path) => !path.endsWith(".go"));
    return paths.slice(0, end < 0 ? undefined : end).filter((path) => statsAt(this.root, path));
  }
}

/** An absolute path comes out as one that is outside the project. */
function pathFrom(folder: string, word: string): string {
  if (OWN_ROOT.test(word)) return posix.join(".", word.replace(OWN_ROOT, ""));
  return posix.join(posix.isAbsolute(word) ? ".." : folder, word);
}
