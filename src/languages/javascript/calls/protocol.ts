// What a host and its worker say to each other: one JSON message a line, on file descriptor 3.

import type { Profiler } from "node:inspector";
import type { RulesVersion } from "../../../model/rules.js";
import type { ScrubRule } from "../../../scrub/rules.js";
import type { Expression } from "./expression.js";
import type { TracedFile } from "./trace/sites.js";

export const CHANNEL = 3;

/** One imported name. `imported` is `*` for the whole module, and an import for its effects alone has no `local`. */
export interface Binding {
  local?: string;
  from: string;
  imported: string;
}

/** The names that calls can use. It means the same in any checkout. */
export interface CallScope {
  /** The calls file, from the project root. It need not exist. */
  file: string;
  bindings: Binding[];
  /** The source of its other statements. */
  helpers: string;
}

export interface ValueSettings {
  sortKeys?: boolean;
  /** Leaves out what a caller may not rely on, such as private members. A search reads those through the methods. */
  isPublicOnly?: boolean;
  /** Only its `json` rules apply in the worker, as masks. */
  scrub?: readonly ScrubRule[];
  /** The module that `[values] serializers` names. */
  serializers?: string | undefined;
}

/** The first message. */
export interface WorkerSetup {
  root: string;
  top: string;
  scope: CallScope;
  /** The files for those of the scope's imports that are the checkout's own. */
  ownFiles: [specifier: string, path: string][];
  /** The only folder that may be written. */
  folder: string;
  /** Whether writes, processes, signals and connections are forbidden. */
  isConfined: boolean;
  /** Whether reading outside the checkout is forbidden too. */
  forbidsReading?: boolean | undefined;
  values: ValueSettings;
  /** Those by which source is compiled and calls are observed. */
  rules: RulesVersion;
  /** Has the imports loaded by Node alone. One that vise would have compiled fails as `needs-compiler`. */
  nativeOnly?: boolean | undefined;
  /** Takes the package's own entry points under this condition of `exports` alone, and loads them that way. */
  loadsBy?: "import" | "require" | undefined;
  /** Has `Loaded.values` filled in. */
  listsValues?: boolean | undefined;
  /** Has the checkout's source instrumented as it loads, and that of the packages in these folders. */
  trace?: { packages: string[] } | undefined;
  /** Has V8 count what runs. That needs the inspector, so Node's permission model is off. */
  isCounted?: boolean | undefined;
}

export interface CountedScript {
  counts: Profiler.ScriptCoverage;
  /** What V8 ran. A worker sends it once for each script. */
  text?: string | undefined;
}

export interface Loaded {
  /** What loading ran, where it is traced. */
  features: number[];
  /** The imports that their module lacks. */
  missing: Binding[];
  /** What each module exports, by its specifier. */
  exports: [specifier: string, exports: Export[]][];
  /** Likewise its values that are not functions, each as its export's name and the properties that lead to it. */
  values: [specifier: string, paths: string[][]][];
}

/**
 * Why an import failed: its code does not load, it tried what a call may not do, a package that the project lists is not
 * there, or `nativeOnly` ruled it out.
 */
export type LoadReason = "broken" | "denied" | "uninstalled" | "needs-compiler";

/** A function that a module offers. */
export interface Export {
  /** The export's name, and the properties that lead from it to the function. */
  path: string[];
  /** Its own `name`, and its number of parameters. */
  name: string;
  length: number;
  /** For a class, the public methods of its instances, each with its number of parameters. */
  methods?: [name: string, length: number][];
}

export interface Tracing {
  /** Which features to report: all, those of a list, or all of each call that has one which is new to this worker. */
  report: "new" | "all" | number[];
  /** Also runs each call with single decisions inverted, to find those on which its result depends. */
  inverts?: boolean;
  /** With a list: a call that lacks one of its features need not be looked at further. */
  needsAll?: boolean;
  /** A call is stopped after this many statements and conditions. */
  steps: number;
}

export interface Batch {
  calls: Expression[];
  /** Whether to answer each call before the next begins. */
  isCareful: boolean;
  tracing?: Tracing | undefined;
}

export interface Problem {
  kind: "forbidden" | "reads-outside" | "exits" | "hangs" | "crashes" | "unserializable" | "cut-off";
  /** A clause that starts with "it". */
  cause: string;
  remedy: string;
}

/** What can be called on the result of one of an input's calls. */
export interface Offer {
  /** That call's index among the input's parts. */
  at: number;
  isPromised: boolean;
  /** Whether an earlier call gave it too, as when a method returns `this`. */
  isRepeated?: boolean;
  methods: Method[];
}

export interface Method {
  /** Empty where the result is itself a function. */
  name: string;
  parameters: Parameter[];
  required: number;
  /** Of its source. */
  digest: string;
  isChanged?: boolean;
  /** A setter has it. `held` is like what its property holds, where that is plain. */
  setter?: { held?: string | number | boolean };
}

export interface Parameter {
  /** That of a rest parameter starts with its dots. */
  name: string;
  /** What the method does with it, as in `()`, `.path`, `.headers.get()`, or `-` for any arithmetic. */
  uses: string[];
}

export interface Trace {
  /** They come with new features. */
  methods?: Offer[];
  features?: number[];
  /** In a search: the sum of a hash for each feature, by its code. The same code gives the same sum on both sides. */
  path?: number;
  /** Pairs of unequal values that the call compared. They come with new features. */
  operands?: [string | number, string | number][];
  steps?: number;
}

export type CallResult = Trace &
  ({ text: string; blindSpots?: string[]; problem?: undefined } | { text?: undefined; problem: Problem });

export type WorkerMessage =
  | { loaded: Loaded }
  /** `from` is the import that failed. Without it, a helper or the serializers did. */
  | { loadError: Pick<Problem, "cause" | "remedy"> & { from?: string | undefined; reason: LoadReason } }
  | { traced: TracedFile[] }
  /** What the imports or one call ran. It comes before their answer. */
  | { counted: CountedScript[]; isLoading: boolean }
  | { results: CallResult[] };
