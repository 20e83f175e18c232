import type { GateOptions } from "../src/actions/gate.js";
import type { Envelope } from "../src/reply/envelope.js";
import type { CommonOptions } from "../src/run/options.js";
import type { SearchOptions } from "../src/run/search-options.js";

export interface Option {
  /** The placeholder for its value. A switch has none. */
  value?: string;
  short?: string;
  repeats?: boolean;
  help: string;
}

/** What the parser and the help need to know of a command, without loading it. */
export interface Syntax {
  summary: string;
  /** Placeholders for its arguments: `ID` is required, `[REF]` is not, and `WORD…` takes the rest. */
  operands?: readonly string[];
  options?: Readonly<Record<string, Option>>;
  /** Its subcommands, one of which is then required. */
  verbs?: ReadonlyMap<string, Syntax>;
}

/** The headings of `vise --help`, in the manual's order. */
export const GROUPS = {
  compare: "Compare a change",
  baseline: "Keep a baseline",
  inspect: "Look into a baseline",
  agents: "Work with an agent",
  other: "About vise",
};

export interface Listed extends Syntax {
  group: keyof typeof GROUPS;
}

export interface CommandInfo extends Listed {
  load(): Promise<{ default: CommandHandler }>;
}

export interface Invocation {
  name: string;
  verb: string | undefined;
  json: boolean;
  operands: readonly string[];
  /** Those of the operands that follow `--`. */
  afterDashes: readonly string[];
  common: CommonOptions;
  has(option: string): boolean;
  value(option: string): string | undefined;
  values(option: string): string[];
}

/** A reply, and the lines that say it to a person. */
export interface Answer {
  reply: Envelope;
  stdout?: () => string[];
  stderr?: () => string[];
}

export type CommandHandler = (invocation: Invocation) => Promise<Answer>;

export function gateOptionsOf(call: Invocation): GateOptions {
  return {
    ...call.common,
    probes: call.values("probe"),
    bail: call.has("bail"),
    against: call.value("against"),
    jobs: jobsOf(call),
  };
}

export function searchOptionsOf({ has, value, values, afterDashes }: Invocation): SearchOptions {
  const number = (option: string): number | undefined => (has(option) ? Number(value(option)) : undefined);
  const [time, runs, seed] = [number("time"), number("runs"), number("seed")];
  return { time, runs, seed, modules: values("module"), tests: !has("no-tests"), testCommand: afterDashes };
}

export function percentOf(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  return /^\d+(\.\d+)?%?$/.test(text) ? Number.parseFloat(text) : Number.NaN;
}

export function jobsOf(invocation: Invocation): number | "auto" | undefined {
  const jobs = invocation.value("jobs");
  if (jobs === undefined || jobs === "auto") return jobs;
  return /^\d+$/.test(jobs) ? Number(jobs) : Number.NaN;
}
