import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { misuse } from "../model/failure.js";
import { decodeDocument } from "../text/document-text.js";
import { KIB, messageOf, readBounded } from "../util/files.js";
import { hashOf, hexOf } from "../util/hash.js";
import { redact } from "./secrets.js";

const SPEC_LIMIT = 256 * KIB;
const SPEC_NAME = /\.(md|markdown|txt)$/i;

export interface Goal {
  id: string;
  text: string;
}

/** The goal, which the command line calls the outcome, is the argument itself, or the content of the file that it names. Its id follows its text alone. */
export function readGoal(argument: string, cwd: string): Goal {
  const isSpec = SPEC_NAME.test(argument) && (!/\s/.test(argument) || isFile(resolve(cwd, argument)));
  const text = redact(isSpec ? readSpec(argument, cwd) : argument).trim();
  if (text === "") throw misuse("loop", "the outcome is empty", "say what must be true when the agent is done");
  return { id: nameFor(titleOf(text), text), text };
}

export function titleOf(text: string): string {
  return text.replace(/^[#\s]+/, "").split("\n", 1)[0] ?? "";
}

/** A name that is valid for a branch and a folder, whatever the words are. */
export function nameFor(words: string, identity: string): string {
  const plain = words.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const slug = (plain.match(/[a-z0-9]+/g) ?? []).join("-").slice(0, 40);
  return [slug.replace(/-$/, ""), hexOf(hashOf(identity)).slice(0, 8)].filter(Boolean).join("-");
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    // A sentence may be too long for a file name.
    return false;
  }
}

function readSpec(name: string, cwd: string): string {
  try {
    const bytes = readBounded(resolve(cwd, name), SPEC_LIMIT);
    if (!bytes) throw new Error(`there is no such file in ${resolve(cwd)}`);
    return decodeDocument(bytes);
  } catch (error) {
    const cause = `the spec ${basename(name)} cannot be read: ${messageOf(error)}`;
    throw misuse("loop", cause, "name a UTF-8 text file, or give the outcome as a sentence");
  }
}
