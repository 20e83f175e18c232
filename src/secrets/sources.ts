// Where secrets are kept: in variables, in files that git does not track, and in the home folder.

import { type Dirent, readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { records, tryGitNow } from "../git/git.js";
import { readManifest } from "../manifest/manifest.js";
import { KIB } from "../util/files.js";
import { type NamedValue, SHORTEST_SECRET, secretsOfFile, secretsOfVariable } from "./values.js";

export interface Secret extends NamedValue {
  /** The file that holds it, as a message names it. A variable of vise's own environment has none. */
  file?: string;
}

const LARGEST_FILE = 256 * KIB;
/** A folder with more entries is a cache or a build. */
const MOST_ENTRIES = 500;

const DOTENV = /^\.env($|[._-]|rc$)|\.env$|^\.dev\.vars/;
const MAY_HOLD_SECRETS =
  /secret|credential|token|passw|auth|config|settings|local|account|keys?\b|^hosts\.|^id_|^\..*(rc|profile|env)$|pgpass|\.(pem|tfvars|cnf|ini)$/i;
const CODE_OR_SAMPLE = /\.([cm]?[jt]sx?|map|py|rb|go|rs|md|html|css|log|pub|snap|example|sample|template)$/;
const NOT_SEARCHED = /^(node_modules|\.git|\.vise|\.cache|\.Trash)$/;

/** Some of them may be in tracked files too, and are then no secret. */
export function possibleSecrets(root: string): Secret[] {
  const passed = orNone(() => readManifest(root)?.env.pass ?? []);
  const home = homedir();
  return [
    ...untrackedFiles(root).flatMap((path) => secretsAt(join(root, path), path)),
    ...homeFiles(home).flatMap((path) => secretsAt(join(home, path), `~/${path}`)),
    ...Object.entries(process.env).flatMap(([name, value = ""]) =>
      secretsOfVariable(name, value, { isPrivate: passed.includes(name) }),
    ),
  ].filter(({ value }) => value.length >= SHORTEST_SECRET);
}

function secretsAt(path: string, file: string): Secret[] {
  const name = basename(path);
  const isPrivate = DOTENV.test(name);
  const isInVault = /(^|\/)\.?(secrets?|credentials|keys)\/[^/]+$/.test(file);
  if (CODE_OR_SAMPLE.test(name) || !(isPrivate || isInVault || MAY_HOLD_SECRETS.test(name))) return [];
  return orNone(() => {
    // Reading a named pipe, as some password managers make of .env, would wait for ever.
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > LARGEST_FILE) return [];
    const found = secretsOfFile(isInVault ? `secret ${name}` : name, readFileSync(path, "utf8"), { isPrivate });
    return found.map((secret) => ({ ...secret, file }));
  });
}

/** Of the whole repository, the ignored ones too. git names a folder without tracked files, and does not enter it. */
function untrackedFiles(root: string): string[] {
  const listing = ["ls-files", "-z", "--others", "--directory", ":/"];
  return orNone(() => records(tryGitNow({ cwd: root }, ...listing).stdout.toString())).flatMap((path) =>
    path.endsWith("/") ? filesIn(root, path, 2) : path,
  );
}

/** Programs keep their credentials in hidden folders. The system may ask the user before it opens one of the others. */
function homeFiles(home: string): string[] {
  return entriesOf(home).flatMap((entry) => {
    if (!entry.isDirectory() && entry.name !== ".config") return entry.name;
    return entry.name.startsWith(".") ? filesIn(home, entry.name, entry.name === ".config" ? 2 : 1) : [];
  });
}

function filesIn(base: string, folder: string, depth: number): string[] {
  if (depth === 0 || NOT_SEARCHED.test(basename(folder))) return [];
  const entries = entriesOf(join(base, folder));
  if (entries.length > MOST_ENTRIES) return [];
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? filesIn(base, path, depth - 1) : path;
  });
}

function entriesOf(folder: string): Dirent[] {
  return orNone(() => readdirSync(folder, { withFileTypes: true }));
}

/** What vise cannot read, its probes cannot read either. */
function orNone<Item>(read: () => readonly Item[]): Item[] {
  try {
    return [...read()];
  } catch {
    return [];
  }
}
