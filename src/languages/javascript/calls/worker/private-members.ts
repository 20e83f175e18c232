// The members that TypeScript calls private or protected. Nothing marks them at run time, so the source is read.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isTypeScript } from "../../../../coverage/file-kinds.js";

const CLASS_OR_MEMBER =
  /\bclass\b(?!\s*[:=(),;'"`])\s*(?!extends\b)([\w$]*)(?=[^\n]*\{|\s*(?:<|extends\b|implements\b|\{))|\b(?:private|protected)\s+(?:(?:static|readonly|override|abstract|declare|accessor|async|get|set)\s+)*\*?([\w$]+)(?=\s*[?!:=;,()<}\n])/g;
const COMMENT = /^\s*\/\*[\s\S]*?\*\/|(?<=^|\s)\/\/.*/gm;

/** Gives a test of whether a class keeps a member to itself. It reads the project when it is first asked. */
export function privateMembersIn(root: string): (className: string, member: string) => boolean {
  let byClass: Map<string, Set<string>> | undefined;
  return (className, member) => {
    byClass ??= readClasses(root);
    // Bundlers make names unique as `_Parser` or `Parser$1`, and a minifier leaves nothing of them.
    const declared = byClass.get(className) ?? [...byClass].find(([name]) => stemOf(name) === stemOf(className))?.[1];
    if (declared) return declared.has(member);
    return /^(.{0,2}|_?default.*)$/.test(className) && [...byClass.values()].some((members) => members.has(member));
  };
}

function stemOf(className: string): string {
  return className.replace(/^_+|\$?\d+$/g, "");
}

function readClasses(root: string): Map<string, Set<string>> {
  const byClass = new Map<string, Set<string>>();
  for (const path of typeScriptIn(root)) {
    const text = readFileSync(path, "utf8");
    if (!/\b(private|protected)\s/.test(text)) continue;
    let members = new Set<string>();
    for (const [, name, member] of text.replace(COMMENT, "").matchAll(CLASS_OR_MEMBER)) {
      if (member !== undefined) members.add(member);
      if (name === undefined) continue;
      members = byClass.get(name) ?? new Set();
      byClass.set(name, members);
    }
  }
  return byClass;
}

function typeScriptIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return /^(\.|node_modules$)/.test(entry.name) ? [] : typeScriptIn(path);
    return entry.isFile() && isTypeScript(path) ? path : [];
  });
}
