// The programs that a confined command may use, though many of them live in the home folder that it cannot see.

import { existsSync, readdirSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { isAmong } from "../../model/paths.js";
import { realPathOf } from "../../util/files.js";

export const SYSTEM_FOLDERS: readonly string[] = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt", "/sys"],
  ...["/nix/store", "/gnu/store", "/snap", "/home/linuxbrew/.linuxbrew"],
];

/** The variable that tells a version manager where its folder is, and the places in the home folder where it looks without. */
const MANAGERS: Readonly<Record<string, readonly string[]>> = {
  NVM_DIR: [".nvm"],
  VOLTA_HOME: [".volta"],
  FNM_DIR: [".local/share/fnm", ".fnm", "Library/Application Support/fnm"],
  ASDF_DIR: [],
  ASDF_DATA_DIR: [".asdf"],
  MISE_DATA_DIR: [".local/share/mise"],
  COREPACK_HOME: [".cache/node/corepack"],
  PNPM_HOME: [".local/share/pnpm", "Library/pnpm"],
  BUN_INSTALL: [".bun"],
  PYENV_ROOT: [".pyenv"],
  RBENV_ROOT: [".rbenv"],
  RUSTUP_HOME: [".rustup"],
  GOMODCACHE: ["go/pkg/mod"],
};
/** What a program finds beside its `bin`. Not the whole prefix, where a tool such as Cargo keeps its tokens. */
const BESIDE_PROGRAMS = ["lib", "lib64", "libexec", "include", "share", "pyvenv.cfg"];
/** A program that is installed as a package needs the packages around it. */
const INSTALLED = /^.*?\/(node_modules|site-packages)(?=\/)/;

export interface Toolchains {
  /** The folders of PATH. */
  programs: string[];
  readable: string[];
  variables: Record<string, string>;
}

export function findToolchains(): Toolchains {
  const home = realPathOf(homedir());
  const path = (process.env.PATH ?? "/usr/bin:/bin").split(delimiter).filter((folder) => isAbsolute(folder));
  // A version manager's shim may need settings that the empty home lacks, so the Node that it chose comes first.
  const node = dirname(process.execPath);
  const programs = [...new Set([...(path.map((each) => realPathOf(each)).includes(node) ? [] : [node]), ...path])];

  const variables: Record<string, string> = {};
  for (const [name, places] of Object.entries(MANAGERS)) {
    const folder = [process.env[name] ?? "", ...places.map((place) => join(home, place))].find(existsSync);
    if (folder) variables[name] = folder;
  }
  const unshared = programs.filter((folder) => !/^(\/usr)?\/s?bin$/.test(folder) && existsSync(folder));
  const needed = [...unshared, ...unshared.flatMap(linkedFrom)].flatMap((folder) => withPrefix(folder, home));
  const places = [...needed, ...Object.values(variables), join(home, ".tool-versions")]
    .filter(existsSync)
    .flatMap((place) => [resolve(place), realPathOf(place)])
    .filter((place) => !isAmong(place, SYSTEM_FOLDERS) || isAmong(place, [home]))
    .filter((place) => ![home, realPathOf(tmpdir()), "/tmp", "/run"].some((own) => isAmong(own, [place])));
  return { programs, variables, readable: outermost(places) };
}

export function outermost(places: readonly string[]): string[] {
  const all = [...new Set(places)];
  return all.filter((place) => !all.some((other) => other !== place && isAmong(place, [other])));
}

/** Where the links among these programs lead. */
function linkedFrom(folder: string): string[] {
  try {
    const links = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isSymbolicLink());
    const targets = links.map(({ name }) => realPathOf(join(folder, name)));
    const placeOf = (target: string): string => (basename(dirname(target)) === "bin" ? dirname(target) : target);
    return [...new Set(targets.map((target) => INSTALLED.exec(target)?.[0] ?? placeOf(target)))];
  } catch {
    // A shell passes over such an entry of PATH too.
    return [];
  }
}

function withPrefix(folder: string, home: string): string[] {
  const prefix = dirname(folder);
  if (basename(folder) === ".bin") return [prefix];
  if (basename(folder) !== "bin" || realPathOf(prefix) === home) return [folder];
  // Every application keeps its data in ~/.local/share.
  const beside = realPathOf(prefix) === join(home, ".local") ? ["lib"] : BESIDE_PROGRAMS;
  return [folder, ...beside.map((name) => join(prefix, name))];
}
