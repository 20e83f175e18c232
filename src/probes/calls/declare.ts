import { join } from "node:path";
import { parseCallsFile, type WrittenCall } from "../../languages/javascript/calls/calls-file.js";
import type { CallScope } from "../../languages/javascript/calls/protocol.js";
import { dependencies } from "../../manifest/expand.js";
import { Inputs } from "../../manifest/inputs.js";
import { artifactsOf, type Manifest } from "../../manifest/manifest.js";
import { callHash } from "../../manifest/run-hash.js";
import type { CallsSpec } from "../../manifest/schema.js";
import type { Baseline } from "../../model/baseline.js";
import { forOperator, Refusal } from "../../model/failure.js";
import { canonical, MANIFEST } from "../../model/paths.js";
import { CURRENT_RULES, type RulesVersion } from "../../model/rules.js";
import type { Probe } from "../../run/probe.js";
import { decodeDocument } from "../../text/document-text.js";
import { MIB, messageOf, readBounded } from "../../util/files.js";

export const CALL = "call";

const SIZE_LIMIT = 32 * MIB;

/** What the calls of one [[probe]] share. */
export interface CallsProbe {
  spec: CallsSpec;
  scope: CallScope;
  calls: CallProbe[];
}

/** One call of a calls file. */
export interface CallProbe extends Probe, Pick<WrittenCall, "expression" | "line"> {
  file: CallsProbe;
  rules: RulesVersion;
  /** Whether it is judged against an entry, so that its imports have loaded before. */
  isRecorded: boolean;
}

/** The manifest's calls, each file's in the order in which they are written. `recorded` is empty for a recording. */
export function declareCalls(
  root: string,
  { calls, probe }: Pick<Manifest, "calls" | "probe">,
  recorded: Baseline["probes"],
): CallProbe[] {
  const inputs = new Inputs(root, artifactsOf(probe));
  return calls.flatMap((spec) => callsOf(spec, inputs, recorded));
}

function callsOf(spec: CallsSpec, inputs: Inputs, recorded: Baseline["probes"]): CallProbe[] {
  const path = canonical(spec.calls);
  const { scope, calls } = parseCallsFile(path, readSource(inputs.root, path));
  if (calls.length === 0) {
    const remedy = `write one, such as \`parse("a")\`, or remove "${spec.id}" from ${MANIFEST}`;
    throw new Refusal("manifest", forOperator(`${path} holds no call`, remedy));
  }
  const noise = { scrub: spec.scrub, sort: false };
  const hashFor = once((uses: string) => callHash(spec, uses));
  // Calls that were recorded together share one map of inputs.
  const inputsFor = once((deps: Probe["deps"] | undefined) =>
    dependencies(spec, inputs, deps && { rules: CURRENT_RULES, deps }),
  );
  const file: CallsProbe = { spec, scope, calls: [] };
  file.calls = calls.map(({ name, expression, line, uses }) => {
    const id = `${spec.id}:${name}`;
    const entry = recorded.get(id);
    const rules = entry?.rules ?? CURRENT_RULES;
    const isRecorded = entry !== undefined;
    return {
      id,
      kind: CALL,
      file,
      expression,
      line,
      rules,
      isRecorded,
      noise,
      runHash: hashFor(uses),
      ...inputsFor(entry?.deps),
    };
  });
  return file.calls;
}

function readSource(root: string, path: string): string {
  let problem = "does not exist";
  try {
    const bytes = readBounded(join(root, path), SIZE_LIMIT);
    if (bytes) return decodeDocument(bytes);
  } catch (error) {
    problem = `cannot be read: ${messageOf(error)}`;
  }
  const remedy = `restore it from git, or correct its path in ${MANIFEST}`;
  throw new Refusal("manifest", forOperator(`the calls file ${path} ${problem}`, remedy));
}

function once<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}
