import { posix } from "node:path";
import * as v from "valibot";
import { canonical, isOwnState } from "../model/paths.js";
import { BUILT_IN_RULES, jsonPathProblem, patternProblem } from "../scrub/rules.js";
import { KIB, MIB } from "../util/files.js";
import { RESERVED_VARIABLES } from "./variables.js";

// Each message completes the sentence "<key> …". Descriptions become editor help in the JSON Schema.

/**
 * The failure keys that can stand beside a probe's id. Adding one would break manifests, so newer ones start with "@".
 * A command's name is a key only for a usage error, which stands alone and is marked as one.
 */
const RESERVED_IDS = ["manifest", "vise.lock", "fingerprint", "working-tree", "rerun-limit", "operator-review"];

function described<Schema extends v.GenericSchema>(schema: Schema, description: string) {
  return v.pipe(schema, v.description<v.InferOutput<Schema>, string>(description));
}

function wholeNumber(least: number, most: number, unit: string) {
  const message = `must be a whole number${unit && ` of ${unit}`}, from ${least} to ${most}`;
  return v.pipe(v.number(message), v.integer(message), v.minValue(least, message), v.maxValue(most, message));
}

function list<Item extends v.GenericSchema>(item: Item, description: string) {
  return v.optional(described(v.array(item, "must be a list in square brackets"), description), []);
}

function table<Entries extends v.ObjectEntries>(entries: Entries) {
  return v.strictObject(entries, "must be a table");
}

function tables<Entry extends v.GenericSchema>(entry: Entry, name: string) {
  return v.optional(v.array(entry, `must be written with double brackets, as [[${name}]]`), []);
}

const text = v.pipe(
  v.string("must be a string in quotes"),
  v.check((value) => !value.includes("\0"), "must not hold a NUL character"),
);
const filled = v.pipe(text, v.regex(/\S/, "must not be empty"));
const flag = v.boolean("must be true or false");

const id = v.pipe(
  v.string("must be a string in quotes"),
  v.regex(
    /^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$/,
    "must be at most 64 letters, digits, dots, dashes or underscores, and start with a letter or digit",
  ),
  v.notValues(RESERVED_IDS, ({ input }) => `"${input}" is reserved by vise`),
  v.description("A name, unique among probes and metrics."),
);

const path = v.pipe(
  filled,
  v.check(
    (value) => !posix.isAbsolute(value) && !/^\.\.(\/|$)/.test(canonical(value)),
    ({ input }) => `must be a relative path inside the project, and "${input}" is not`,
  ),
  v.check(
    (value) => !isOwnState(canonical(value)),
    ({ input }) => `must not name git's or vise's own files, as "${input}" does`,
  ),
);

const variable = v.pipe(
  v.string("must be a string in quotes"),
  v.regex(/^[^=\s]+$/, "is not a variable name"),
  v.check((name) => !name.includes("\0"), "is not a variable name"),
  v.check(
    (name) => !RESERVED_VARIABLES.includes(name),
    ({ input }) => `cannot be set: vise pins ${input}`,
  ),
);

const command = {
  run: described(filled, "A command for `sh -c`, run from the project root."),
  timeout: v.optional(described(wholeNumber(1, 86_400, "seconds"), "Seconds before the command is killed."), 30),
  env: v.optional(described(v.record(variable, text, "must be a table"), "Variables for this command alone."), {}),
};

const deps = list(path, "Input files, folders or globs whose hashes are frozen. Never the code under test.");

const RULE = `must be one of ${BUILT_IN_RULES.join(", ")}, or { pattern = "…", with = "…" }, or { json = "…" }`;

function without(problemOf: (value: string) => string | undefined) {
  const message = ({ input }: { input: unknown }): string =>
    `has an invalid rule "${input}": ${problemOf(String(input))}`;
  return v.pipe(
    filled,
    v.check((value) => problemOf(value) === undefined, message),
  );
}

const scrub = list(
  v.union(
    [
      v.picklist(BUILT_IN_RULES),
      table({ pattern: without(patternProblem), with: text }),
      table({ json: without(jsonPathProblem) }),
    ],
    RULE,
  ),
  "Rules that replace noise in the output before it is compared.",
);

const expectation = table({
  stdout: v.optional(described(path, "The spec of stdout. Without one, it must be empty.")),
  stderr: v.optional(described(path, "The spec of stderr. Without one, it must be empty.")),
  files: v.optional(described(v.record(path, path, "must be a table"), "The spec of each artifact."), {}),
  exit: v.optional(described(wholeNumber(0, 255, ""), "The exit code."), 0),
});

const matrix = v.record(
  variable,
  v.pipe(v.array(text, "must be a list in square brackets"), v.minLength(1, "must list at least one value")),
  "must be a table",
);

const commandProbe = {
  ...command,
  deps,
  files: list(path, "Untracked files that the command writes. Deleted before each run, observed after it."),
  each: v.optional(described(path, "A glob: one probe for each file, whose path arrives in VISE_CASE.")),
  each_line: v.optional(described(path, "A file: one probe for each line that is not blank, given in VISE_LINE.")),
  matrix: v.optional(described(matrix, "Lists of values by variable: one probe for each combination.")),
  stdin: v.optional(described(path, "A file to feed to the command. It is a dependency.")),
  serial: v.optional(described(flag, "Never run this probe beside another."), false),
  scrub,
  sort: v.optional(described(flag, "Compare the lines of stdout and stderr in sorted order."), false),
  service: v.optional(described(filled, "The id of a [[service]] that is up while this probe runs.")),
  expect: v.optional(described(expectation, "Makes this a pin: it states what the program should do.")),
};

const service = table({
  id,
  ...command,
  timeout: v.optional(described(wholeNumber(1, 86_400, "seconds"), "Seconds that it may take to get ready."), 30),
  ready: described(filled, "A command that is polled until it exits 0."),
});

const probe = table({ id, ...commandProbe });

const valueOptions = {
  sortKeys: v.optional(described(flag, "Write the keys of objects in sorted order."), false),
  scrub,
};

const callsProbe = table({
  id,
  calls: described(path, "A module in which each top-level expression is one probe. It takes the place of run."),
  timeout: v.optional(described(wholeNumber(1, 86_400, "seconds"), "Seconds that each call may take."), 30),
  env: v.optional(described(v.record(variable, text, "must be a table"), "Variables for these calls alone."), {}),
  deps,
  ...valueOptions,
  sandbox: v.optional(
    described(flag, "Whether calls are kept from writing, spawning, signalling and connecting."),
    true,
  ),
});

/** One kind's table, which says so when it is given a key of the other kind. */
function excluding<Own extends typeof probe | typeof callsProbe>(
  own: Own,
  other: v.ObjectEntries,
  message: string,
): Own {
  const foreign = Object.keys(other).filter((key) => !(key in own.entries));
  const refused = Object.fromEntries(foreign.map((key) => [key, v.optional(v.never(message))]));
  return table({ ...refused, ...own.entries }) as unknown as Own;
}

const onlyCommand = excluding(probe, callsProbe.entries, "is for a probe with calls, and this one has none");
const onlyCalls = excluding(callsProbe, probe.entries, "is for a command, and does not go with calls");
/** The keys of both kinds in one table. It describes them, and validates nothing. */
const eitherProbe = table({
  ...callsProbe.entries,
  ...probe.entries,
  run: v.optional(probe.entries.run),
  calls: v.optional(callsProbe.entries.calls),
}) as unknown as typeof probe;

// The JSON Schema and the search for a misspelt key ask without an input.
const anyProbe = v.lazy((input) =>
  input === undefined ? eitherProbe : "calls" in Object(input) ? onlyCalls : onlyCommand,
);

const metric = table({
  id,
  ...command,
  direction: v.optional(
    described(v.picklist(["down", "up"], 'must be "down" or "up"'), "Which way is better."),
    "down",
  ),
  enforce: v.optional(
    described(v.picklist(["none", "no-regress"], 'must be "none" or "no-regress"'), "Whether getting worse is red."),
    "none",
  ),
  version_cmd: v.optional(described(text, "Prints the measuring tool's version. Enforcing requires it."), ""),
});

const JOBS = 'must be "auto" or a whole number of jobs, from 1 to 1024';

export const manifestSchema = table({
  vise: table({
    version: described(v.literal(1, "must be 1; a higher one needs a newer vise"), "The manifest's format."),
    jobs: v.optional(described(v.union([v.literal("auto"), wholeNumber(1, 1024, "jobs")], JOBS), "Probes at once."), 1),
    keep: v.optional(described(wholeNumber(1, 64 * MIB, "bytes"), "Bytes kept per observation, for diffs."), 256 * KIB),
    protect: list(path, "Files, folders or globs whose hashes are frozen. Any edit is for the operator."),
  }),
  stubs: v.optional(
    table({
      tz: v.optional(described(filled, "The probes' TZ."), "UTC"),
      lang: v.optional(described(filled, "The probes' LANG and LC_ALL."), "C"),
      seed: v.optional(described(filled, "The probes' VISE_SEED."), "1729"),
      network: v.optional(
        described(v.literal("declared-off", 'must be "declared-off"'), "A promise that probes use no network."),
        "declared-off",
      ),
    }),
    {},
  ),
  env: v.optional(
    table({
      fingerprint: list(filled, "Commands whose output is frozen, to notice a change of toolchain."),
      on_mismatch: v.optional(
        described(
          v.picklist(["stop", "replay"], 'must be "stop" or "replay"'),
          "What the gate does when a fingerprint command prints something else.",
        ),
        "stop",
      ),
      pass: list(variable, "Variables forwarded from the caller. Their values are not frozen."),
    }),
    {},
  ),
  setup: v.optional(described(table(command), "Runs once before any probe, so that no stale build is judged.")),
  vitest: v.optional(
    described(
      table({
        root: v.optional(described(path, "The folder that Vitest runs in."), "."),
        config: v.optional(described(path, "Vitest's config file, from the project root.")),
        env: command.env,
      }),
      "Its presence makes vise collect probes from test files.",
    ),
  ),
  values: v.optional(
    table({
      serializers: v.optional(described(path, "A module of snapshot serializers. Any edit is for the operator.")),
    }),
    {},
  ),
  service: tables(service, "service"),
  probe: tables(anyProbe, "probe"),
  metric: tables(metric, "metric"),
});

export const proposalsSchema = table({ probe: tables(anyProbe, "probe") });

// The options of probe() and of the matchers, in test files.
export const commandOptionsSchema = table(commandProbe);
export const matcherOptionsSchema = table(valueOptions);
export const blockOptionsSchema = table({
  deps,
  timeout: v.optional(wholeNumber(1, 86_400, "seconds")),
  clock: v.optional(v.picklist(["frozen", "running"], 'must be "frozen" or "running"')),
  ...valueOptions,
});

export type BlockOptions = v.InferOutput<typeof blockOptionsSchema>;
/** The `[[probe]]` tables are told apart: `probe` has the commands, and `calls` the calls files. */
export type ManifestData = Omit<v.InferOutput<typeof manifestSchema>, "probe"> & {
  probe: ProbeSpec[];
  calls: CallsSpec[];
};
export type CallsSpec = v.InferOutput<typeof callsProbe>;
export type ProbeSpec = v.InferOutput<typeof probe>;
export type ServiceSpec = v.InferOutput<typeof service>;
export type MetricSpec = v.InferOutput<typeof metric>;
export type CommandSpec = Pick<ProbeSpec, keyof typeof command>;

export function isCallsSpec(spec: ProbeSpec | CallsSpec): spec is CallsSpec {
  return "calls" in spec;
}

export function isCommandSpec(spec: ProbeSpec | CallsSpec): spec is ProbeSpec {
  return !isCallsSpec(spec);
}
