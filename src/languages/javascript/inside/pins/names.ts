// Ports, temporary names and process ids come from the system. Pinning them would make workers collide, so each gets a
// name that stands for it in whatever is observed.

import fs from "node:fs";
import net from "node:net";
import { types } from "node:util";
import { masksOf } from "../../../../text/masks.js";
import { type Callable, patch } from "../patch.js";
import { plan } from "../plan.js";

/** What `mkdtemp` adds to its prefix. */
const SUFFIX_LENGTH = 6;
/** A refactor renames and moves the functions in a stack, and the components in React's and Vue's. */
const STACK = /(?:\n[ \t]+at [^\n]*)+/g;
const REAL_FRAME = /:\d+:\d+|<anonymous>|\(native\)|at <[A-Z]/;
/** What follows a stack's last frame where an error is printed with its properties. */
const AFTER_FRAMES = / \{$/;
const HTML_FRAME = /<br> &nbsp; &nbsp;at [^<]*/g;
/** Among thousands of ports, one is soon the same as five digits inside an id or a hash. */
const MAY_BE_PORT = /(?<![\da-f.])\d{5}(?![\da-f])/g;
const OWN_PID = new RegExp(String.raw`(?<=pid\W{1,3}|node:)${process.pid}\b`, "gi");

let secrets: ReturnType<typeof masksOf> | undefined;
const ports = new Set<number>();
const suffixes = new Set<string>();
/** The folders that `mkdtemp` has made. */
export const temporaryFolders: string[] = [];

export function aliasTemporaryNames(): void {
  patch(net.Server.prototype, "listen", (real, [given], self) => {
    const server = self as net.Server;
    const note = (): unknown => Number(Object(given).port ?? given) > 0 || ports.add(Object(server.address()).port);
    server.prependOnceListener("listening", note);
    const result = real();
    note();
    return result;
  });
  const note = (path: unknown): unknown => {
    if (typeof path === "string" && temporaryFolders.push(path)) suffixes.add(path.slice(-SUFFIX_LENGTH));
    return path;
  };
  for (const owner of [fs, fs.promises]) {
    patch(owner, "mkdtemp mkdtempSync", (real, args) => {
      const callback = args.at(-1) as Callable;
      if (typeof callback === "function")
        return real(args.with(-1, (error: unknown, path: unknown) => callback(error, note(path))));
      const made = real();
      return types.isPromise(made) ? made.then(note) : note(made);
    });
  }
}

export function isGivenPort(number: number): boolean {
  return ports.has(number);
}

function withoutFrames(lines: string): string {
  return REAL_FRAME.test(lines) ? (AFTER_FRAMES.exec(lines)?.[0] ?? "") : lines;
}

export function withAliases(given: string): string {
  secrets ??= masksOf(plan.secrets, process.env);
  let text = secrets.reduce((rest, [value, mask]) => rest.replaceAll(value, mask), given);
  if (text.includes("at ")) text = text.replace(STACK, withoutFrames).replace(HTML_FRAME, "");
  if (text.includes("/")) for (const [path, alias] of plan.paths) text = text.replaceAll(path, alias);
  if (suffixes.size > 0)
    text = text.replace(/[A-Za-z\d]{6}(?![A-Za-z\d])/g, (end) => (suffixes.has(end) ? "XXXXXX" : end));
  if (ports.size > 0) text = text.replace(MAY_BE_PORT, (digits) => (ports.has(Number(digits)) ? "<port>" : digits));
  return text.replace(OWN_PID, "<pid>");
}
