import type * as v from "valibot";
import { validate } from "../src/manifest/validate.js";
import type { ScrubRule } from "../src/scrub/rules.js";

export interface ValueOptions {
  /** Compare objects without regard to the order of their keys. */
  sortKeys?: boolean;
  /** Rules that replace noise before the value is compared. They are frozen with it. */
  scrub?: readonly ScrubRule[];
}

export interface ProbeOptions extends ValueOptions {
  /** Input files, folders or globs, from the project root. Their hashes are frozen. Never the code under test. */
  deps?: readonly string[];
  /** In whole seconds. The default is Vitest's `testTimeout`. */
  timeout?: number;
  /** The date starts at 2000-01-01. It stays there unless this is "running", which code that waits on it needs. */
  clock?: "frozen" | "running";
}

/** The keys of a `[[probe]]` in vise.toml. */
export interface CommandOptions {
  run: string;
  timeout?: number;
  env?: Readonly<Record<string, string>>;
  deps?: readonly string[];
  files?: readonly string[];
  each?: string;
  each_line?: string;
  matrix?: Readonly<Record<string, readonly string[]>>;
  stdin?: string;
  serial?: boolean;
  scrub?: readonly ScrubRule[];
  sort?: boolean;
  service?: string;
  expect?: { stdout?: string; stderr?: string; files?: Readonly<Record<string, string>>; exit?: number };
}

/** Options are frozen with the baseline, so a misspelt one is an error rather than ignored. */
export function checkOptions<Schema extends v.GenericSchema>(schema: Schema, options: unknown): v.InferOutput<Schema> {
  return validate(
    schema,
    options,
    ({ cause, remedy }) => new TypeError(`vise: in the options, ${cause}; ${remedy ?? "correct it"}`),
  );
}
