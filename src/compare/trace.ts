// What one run of one scenario leaves. It is data, whatever the language, and becomes text only to be shown.

/** Numbers are finite. Whatever else has no parts is a `Literal`. */
export type Value = string | number | boolean | null | Literal | Composite;

/** Text that stands for itself, such as `undefined`, a date or a page's markup. */
export interface Literal {
  literal: string;
}

export interface Composite {
  /** Such as "Map" or the name of a class. Plain lists and records have none. */
  kind?: string;
  items?: Value[];
  /** Each name is a step of a path, such as `.title` or `.get("a")`. */
  fields?: [name: string, value: Value][];
  /** The order of the fields is not the caller's to rely on. */
  isUnordered?: true;
  /** What can be called on it. One may be added, but none may go. */
  methods?: string[];
}

export type Boundary =
  | "result"
  | "argument"
  | "callback"
  | "state"
  | "response"
  | "page"
  | "request"
  | "sql"
  | "command"
  | "output"
  | "file"
  | "order";

/** The statement of a scenario that was running. */
export interface Step {
  line: number;
  code: string;
}

export interface Observation {
  boundary: Boundary;
  /** Observations of one name are compared as a list, and their order among others does not count. */
  name: string;
  step: Step;
  value: Value;
  /** It is made only when the moment allows, so its absence says nothing. */
  isOptional?: true;
}

export interface Scenario {
  /** The same in every run, on both sides. */
  id: string;
  /** From git's top level. */
  file: string;
  line: number;
  title: string;
  /** A `hook` sets tests up or cleans up after them, and `loading` is what a file does outside both. */
  role: "test" | "hook" | "loading";
}

/** The id of a scenario, and those of the tests and groups that it lies in. */
export function idsAround(id: string): string[] {
  return [...[...id.matchAll(/ > /g)].map(({ index }) => id.slice(0, index)), id];
}

export type Outcome = "passes" | "fails" | "does not end";

export interface Trace {
  scenario: Scenario;
  outcome: Outcome;
  /** Why it failed, and where. It is shown and never compared. */
  failure?: { message: string; step: Step; isTimeout?: boolean } | undefined;
  /** How long it took. */
  milliseconds?: number | undefined;
  /** Traces with equal digests have equal observations. */
  digest: string;
  /** They are read on demand, since few traces differ and all of them may not fit in memory. */
  observations(): Observation[];
  /** The witnesses of the change that it reported. */
  reached: readonly string[];
  /** Whether anything changed could have had an effect on it, as what ran earlier in its process can. */
  isExposed: boolean;
  /** Whether it waited for a timer, so that what it saw may depend on a race. */
  isTimed: boolean;
  /** Equal on both sides where they drew the same random numbers. */
  draws: number;
}

/** The traces of one run of one side, by their scenarios' ids. */
export type Traces = ReadonlyMap<string, Trace>;

export function isLiteral(value: Value | undefined): value is Literal {
  return typeof value === "object" && value !== null && "literal" in value;
}

export function isComposite(value: Value | undefined): value is Composite {
  return typeof value === "object" && value !== null && !("literal" in value);
}
