// It loads a parser, so it is imported only once a probe needs it.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { File, Test } from "@vitest/runner";
import { codeHash, type Site } from "../src/probes/vitest/code/probe-code.js";
import { type Position, TestSource } from "../src/probes/vitest/code/test-source.js";
import { hashOf } from "../src/util/hash.js";

/** Where a probe was declared, or a matcher called. */
export interface Origin extends Pick<Site, "isBlock" | "row"> {
  site: Error;
}

const FRAME = /^\s*at (?:async )?(?:.*? \()?((?:file:\/\/)?\/.*?):(\d+):(\d+)\)?$/gm;

/** By test file, since a worker that is used again may find other text in the same path. */
const sources = new WeakMap<File, Map<string, TestSource | string>>();

/** Of the code that leads to a probe: in its test file, and in the project's helper that declares it, if there is one. */
export function hashOfCode({ file, name: title }: Test, { site, isBlock, row }: Origin): string {
  const frames = framesOf(site);
  const first = frames[0]?.path ?? file.filepath;
  const paths = new Set([...(first.includes("/node_modules/") ? [] : [first]), file.filepath]);
  const hashes = [...paths].map((path) => {
    const source = sourceOf(file, path);
    const calls = frames.filter((frame) => frame.path === path);
    return typeof source === "string"
      ? source
      : codeHash(source, { calls, isBlock: isBlock && path === first, row, title });
  });
  return hashOf(hashes.join());
}

function framesOf({ stack = "" }: Error): (Position & { path: string })[] {
  return [...stack.matchAll(FRAME)].map(([, path = "", line, column]) => ({
    path: path.startsWith("file:") ? fileURLToPath(path) : path,
    line: Number(line),
    column: Number(column),
  }));
}

/** A file in a language that only a plugin of Vite reads counts as a whole. */
function sourceOf(file: File, path: string): TestSource | string {
  const known = sources.get(file) ?? new Map<string, TestSource | string>();
  sources.set(file, known);
  const source = known.get(path) ?? parsed(path);
  known.set(path, source);
  return source;
}

function parsed(path: string): TestSource | string {
  const text = readFileSync(path, "utf8");
  try {
    return new TestSource(path, text);
  } catch {
    return hashOf(text.replaceAll("\r\n", "\n"));
  }
}
