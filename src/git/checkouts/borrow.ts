import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { writeWithFolders } from "../../util/files.js";
import { git, records, tryGit } from "../git.js";
import { PLAIN_SETTINGS, plainlyIn } from "./disposable.js";

const COPIED_FILES = ["shallow", "info/exclude", "info/attributes"];

/** What decides how files are written and ignored, and where submodules and a partial clone's objects come from. */
const COPIED_SETTINGS = String.raw`^(core\.(autocrlf|eol|filemode|symlinks|excludesfile|attributesfile)$|(filter|submodule|remote)\.)`;

/** Makes `top` a repository with no files yet, which reads the objects of `source` and never writes there. */
export async function initBorrowing(source: string, top: string): Promise<void> {
  const [from, to] = [plainlyIn(source), plainlyIn(top)];
  // In a linked worktree or a submodule, only git knows where these are.
  const places = ["objects", ...COPIED_FILES].flatMap((name) => ["--git-path", name]);
  const [answer, settings, refs] = await Promise.all([
    git(from, "rev-parse", "--show-object-format", ...places),
    tryGit(from, "config", "-z", "--get-regexp", COPIED_SETTINGS),
    // Builds often take their version from `git describe`, and checks compare with a branch.
    git(from, "for-each-ref", "--format=create %(refname) %(objectname)", "refs/tags", "refs/heads", "refs/remotes"),
  ]);
  const [format, objects = "", ...files] = answer.split("\n");

  mkdirSync(top, { recursive: true });
  await git(to, "init", "--quiet", "--template=", `--object-format=${format}`);
  writeWithFolders(join(top, ".git/objects/info/alternates"), `${resolve(source, objects)}\n`);
  for (const [at, name] of COPIED_FILES.entries()) {
    const file = resolve(source, files[at] ?? "");
    if (existsSync(file)) writeWithFolders(join(top, ".git", name), readFileSync(file, "utf8"));
  }
  const all = [...records(settings.stdout).map(nameAndValue), ...Object.entries(PLAIN_SETTINGS)];
  appendFileSync(join(top, ".git/config"), all.map(asConfigSection).join(""));
  if (refs) await git({ ...to, input: refs }, "update-ref", "--stdin");
}

/** A setting without a value is true. */
function nameAndValue(record: string): [string, string] {
  const [, name = "", value = "true"] = /^([^\n]*)(?:\n(.*))?$/s.exec(record) ?? [];
  return [name, value];
}

/** `git config` would take one process for each setting, and each submodule has two. */
function asConfigSection([name, value]: [string, string]): string {
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const [, section, subsection, key] = /^([^.]+)\.(?:(.*)\.)?([^.]+)$/.exec(name) ?? [];
  return `[${section}${subsection === undefined ? "" : ` ${quoted(subsection)}`}]\n\t${key} = ${quoted(value)}\n`;
}
