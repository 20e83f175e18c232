// A command's inputs: where they come from, how they are written down, and how they join the probe's cases.

import { isUtf8 } from "node:buffer";
import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { type CommandCase, caseName, caseProblem, combinationsOf } from "../../manifest/cases.js";
import type { CommandProbe } from "../../manifest/expand.js";
import type { ProbeSpec } from "../../manifest/schema.js";
import { canonical } from "../../model/paths.js";
import { Secrets } from "../../secrets/secrets.js";
import { ifPresent, KIB } from "../../util/files.js";
import { hashOf } from "../../util/hash.js";

export const LARGEST_EXAMPLE = 256 * KIB;

export interface Input extends Pick<CommandCase, "combination"> {
  text: string;
  /** The file that it was made from. A line has none. */
  file?: string | undefined;
}

/** Undefined where the case is not text, or is too large. */
export function exampleOf(
  root: string,
  { spec, casePath, caseLine, combination = {} }: CommandProbe,
): Input | undefined {
  if (caseLine !== undefined) return { text: caseLine, combination };
  const file = canonical(casePath ?? spec.stdin ?? "");
  const text = smallText(join(root, file), LARGEST_EXAMPLE);
  return text === undefined ? undefined : { text, file, combination };
}

/** Undefined for anything but a plain file of UTF-8 within the limit. */
export function smallText(path: string, limit: number): string | undefined {
  const stats = ifPresent(() => statSync(path));
  const bytes = stats?.isFile() && stats.size <= limit && readFileSync(path);
  return bytes && isUtf8(bytes) ? bytes.toString() : undefined;
}

/** Whether it could be saved as a case. */
export function isUsable({ text, file }: Input): boolean {
  if (/\p{Surrogate}/u.test(text)) return false;
  return file !== undefined || (text.trim() !== "" && !/[\0\r\n]/.test(text) && !caseProblem({ caseLine: text }));
}

/** Such as `"a,b\n" like cases/two.csv FORMAT=json`. */
export function writeInput({ text, file, combination = {} }: Input): string {
  return [JSON.stringify(text), file && `like ${file}`, caseName({ combination })].filter(Boolean).join(" ");
}

/** An input whose file or combination has gone takes those of the first example. */
export function readInput(written: string, spec: ProbeSpec, examples: readonly Input[]): Input | undefined {
  const [quoted] = /^"(?:[^"\\\p{Cc}]|[\x7f-\x9f]|\\["\\bfnrt]|\\u[\da-f]{4})*"/u.exec(written) ?? [];
  if (quoted === undefined) return undefined;
  const text: string = JSON.parse(quoted);
  const rest = `${written.slice(quoted.length)} `;
  const like = examples.find(({ file }) => rest.startsWith(` like ${file} `)) ?? examples[0];
  const combination = combinationsOf(spec).find((each) => rest.endsWith(` ${caseName(each)} `));
  return like && { ...like, ...combination, text };
}

/** Gives the file that it wrote. */
export function saveInput(root: string, spec: ProbeSpec, { text, file }: Input): string {
  new Secrets(root).refuseIn(`a case of ${spec.id}`, text);
  if (file === undefined) {
    const path = canonical(spec.each_line ?? "");
    const lines = readFileSync(join(root, path), "utf8").split(/\r?\n/);
    if (!lines.includes(text)) appendFileSync(join(root, path), `${lines.at(-1) === "" ? "" : "\n"}${text}\n`);
    return path;
  }
  const [before, after] = aroundTag(spec, file);
  const path = before + hashOf(text).slice(-8) + after;
  writeFileSync(join(root, path), text);
  return path;
}

/** The path of a case saved beside this file, before and after its tag. Both ends of the name stay, which a glob may ask for. */
export function aroundTag({ each }: ProbeSpec, file: string): [before: string, after: string] {
  const name = posix.basename(file).replace(/-fuzz-[\da-f]{8}/, "");
  const ending = /\*([^*?/[\]{}]+)$/.exec(each ?? "")?.[1] ?? posix.extname(name);
  return [posix.join(posix.dirname(file), `${name.slice(0, name.length - ending.length)}-fuzz-`), ending];
}
