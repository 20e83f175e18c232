import { createHash } from "node:crypto";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createRequire, Module } from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

/*
 * Compiling the bundle is a large part of a small gate, so V8's bytecode is kept between runs. A cache file is a checksum
 * and then V8's data, because V8 checks neither that data nor more of the source than its length.
 */

const CHECKSUM_SIZE = 32;
const MOST_FILES = 8;
const PRIVATE = 0o700;

/**
 * Loads a CommonJS file that does not use `import()`, for `require` to find. It returns a function that keeps what has
 * been compiled by then, unless that came from the cache. Whatever is wrong with the cache changes nothing but time.
 */
export function preload(file: string, folder: string): () => void {
  // Coverage counts cached functions whole, without their branches.
  if (process.env.NODE_V8_COVERAGE) return () => {};

  const source = readFileSync(file);
  const key = keyOf(source);
  const cachedData = quietly(() => readCache(folder, key));
  const wrapped = `(function (exports, require, module, __filename, __dirname) {\n${source}\n})`;
  const script = new Script(wrapped, { filename: file, lineOffset: -1, ...(cachedData && { cachedData }) });

  const require = createRequire(file);
  const module = Object.assign(new Module(file), { filename: file, loaded: true });
  require.cache[file] = module;
  script.runInThisContext().call(module.exports, module.exports, require, module, file, dirname(file));

  return (): void => {
    if (!cachedData || script.cachedDataRejected) quietly(() => writeCache(folder, key, script));
  };
}

function keyOf(source: Buffer): string {
  const { version, arch, execPath, execArgv, env } = process;
  return digest(JSON.stringify([version, arch, execPath, execArgv, env.NODE_OPTIONS]), source).toString("hex");
}

function readCache(folder: string, key: string): Buffer | undefined {
  if (!isPrivate(folder)) return undefined;
  const bytes = readFileSync(join(folder, key));
  const data = bytes.subarray(CHECKSUM_SIZE);
  return digest(key, data).equals(bytes.subarray(0, CHECKSUM_SIZE)) ? data : undefined;
}

function writeCache(folder: string, key: string, script: Script): void {
  if (isInWorkTree(folder)) return;
  if (!existsSync(folder)) mkdirSync(folder, PRIVATE);
  if (!isPrivate(folder)) return;
  makeRoom(folder);
  const data = script.createCachedData();
  const draft = join(folder, `${key}.${process.pid}`);
  try {
    writeFileSync(draft, Buffer.concat([digest(key, data), data]));
    renameSync(draft, join(folder, key));
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Whoever can write a cache can run code as this user. */
function isPrivate(folder: string): boolean {
  const stats = lstatSync(folder);
  return stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o777) === PRIVATE;
}

function isInWorkTree(path: string): boolean {
  return existsSync(join(path, ".git")) || (path !== dirname(path) && isInWorkTree(dirname(path)));
}

function makeRoom(folder: string): void {
  const files = readdirSync(folder).map((name) => join(folder, name));
  const newestFirst = files.map((path) => ({ path, time: lstatSync(path).mtimeMs })).sort((a, b) => b.time - a.time);
  for (const { path } of newestFirst.slice(MOST_FILES - 1)) rmSync(path, { force: true });
}

function digest(label: string, bytes: Buffer): Buffer {
  return createHash("sha256").update(label).update(bytes).digest();
}

function quietly<Value>(operation: () => Value): Value | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
