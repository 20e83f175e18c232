// Questions about Python source, which the project's own interpreter answers by parsing it.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import type { Expectation } from "../../scenarios/tests/expectations.js";
import { builtFile } from "../../util/build-info.js";
import type { Interpreter } from "./interpreter.js";

/** These follow the types of `runtime/vise_python/`, where each field is explained. */
export interface Token {
  text: string;
  line: number;
  counter: number | null;
  word: string | number | null;
  isName: boolean;
}

export interface Unit {
  name: string;
  isInert: boolean;
  isImport: boolean;
  entry: number | null;
  options: string[];
  signature: string;
  tokens: Token[];
}

export interface Span {
  start: number;
  end: number;
}

export interface Leaf extends Span {
  value: string | number | boolean | null;
  isFloat: boolean;
  labels: string[];
}

/** A literal, in which the leaves have their own offsets. */
export interface Written {
  code: string;
  leaves: Leaf[];
}

export interface Step extends Span {
  line: number;
  code: string;
  isAssertion: boolean;
  /** Whether it calls something, or sets or deletes a part of it. */
  acts: boolean;
  reads: string[];
  writes: string[];
}

export interface Call extends Span {
  name: string;
  callee: string;
  arguments: string[];
  options: [name: string, code: string][];
}

export interface TestOutline extends Span {
  name: string;
  /** That of its first decorator, and its own. */
  lines: number[];
  /** The variables that it gives the code. */
  used: string[];
  steps: Step[];
  leaves: Leaf[];
  lists: (Span & { items: string[]; labels: string[] })[];
  tables: (Span & { entries: string[] })[];
  calls: Call[];
  constants: Record<string, Written>;
}

interface Questions {
  outline: [texts: string[], units: (Unit[] | null)[]];
  tests: [text: string, tests: TestOutline[]];
  drafts: [
    Record<"text" | "name" | "title" | "boundary" | "observed", string> & {
      expectations: Expectation[];
      parameters: Record<string, string>;
    },
    string[],
  ];
}

export function runtimeFolder(): string {
  return builtFile("python");
}

export function ask<Name extends keyof Questions>(
  { program }: Interpreter,
  name: Name,
  request: Questions[Name][0],
): Questions[Name][1] {
  // Isolated and without `site`, it loads nothing of the user's.
  const { stdout, stderr, status, error } = spawnSync(
    program,
    ["-I", "-S", "-B", "-W", "ignore", join(runtimeFolder(), "helper.py"), name],
    {
      ...{ input: JSON.stringify(request), encoding: "utf8", maxBuffer: Infinity },
    },
  );
  if (status !== 0) throw error ?? new Error(`${program} could not read the source: ${stderr}`);
  return JSON.parse(stdout);
}
