import * as v from "valibot";
import { ALL_RULES } from "../model/rules.js";

const hash = v.pipe(v.string(), v.regex(/^sha256:[0-9a-f]{64}$/, "Expected a sha256: hash"));

/** A JSON object as a Map. valibot's own record() drops keys such as "constructor", which is a valid id. */
function mapOf<Value extends v.GenericSchema>(value: Value) {
  const object = v.custom<object>(
    (input) => typeof input === "object" && input !== null && !Array.isArray(input),
    "Expected an object",
  );
  const entries = v.transform((input: object): unknown => new Map(Object.entries(input)));
  return v.optional(v.pipe(object, entries, v.map(v.string(), value)));
}

const probe = v.strictObject({
  run_hash: hash,
  rules: v.optional(v.picklist(ALL_RULES), 1),
  file: v.optional(v.string()),
  project: v.optional(v.string()),
  case: v.optional(v.string()),
  code: v.optional(hash),
  deps: mapOf(hash),
  recorded_commit: v.string(),
  pin: v.optional(v.strictObject({ specs: mapOf(hash), accepted: v.boolean() })),
  exit: v.optional(v.pipe(v.number(), v.integer())),
  stdout: v.optional(hash),
  stdout_large: v.optional(v.boolean(), false),
  stderr: v.optional(hash),
  stderr_large: v.optional(v.boolean(), false),
  files: mapOf(hash),
  files_large: mapOf(v.boolean()),
  value: v.optional(hash),
  value_form: v.optional(v.string()),
  value_large: v.optional(v.boolean(), false),
  tree: mapOf(hash),
  tree_form: mapOf(v.string()),
  tree_large: mapOf(v.boolean()),
});

const wholeProbe = v.pipe(
  probe,
  v.check(
    ({ file, value, exit, stdout, stderr }) =>
      (file ?? value) !== undefined || ![exit, stdout, stderr].includes(undefined),
    "Expected exit, stdout and stderr",
  ),
);

/** What the calls below a heading of a list of calls have in common. */
export const callHeadingSchema = v.strictObject({
  run_hash: hash,
  rules: v.picklist(ALL_RULES),
  deps: mapOf(hash),
  recorded_commit: v.string(),
  node: v.optional(v.pipe(v.number(), v.integer())),
  value_form: v.pipe(v.string(), v.startsWith("call/")),
});

export const lockfileSchema = v.strictObject({
  v: v.literal(1),
  fingerprint: v.strictObject({
    os: v.string(),
    arch: v.string(),
    stubs: v.strictObject({ tz: v.string(), lang: v.string(), seed: v.string(), network: v.string() }),
    env: mapOf(v.string()),
    pass: v.optional(v.array(v.string()), []),
    setup: v.optional(hash),
    vitest: v.optional(hash),
    serializers: v.optional(v.string()),
  }),
  protected: mapOf(hash),
  probes: mapOf(wholeProbe),
  calls: mapOf(hash),
  metrics: mapOf(
    v.strictObject({
      run_hash: hash,
      value: v.pipe(v.number(), v.finite()),
      tool_version: v.optional(v.string(), ""),
    }),
  ),
});

export type ProbeEntry = v.InferOutput<typeof probe>;
