import { Capture } from "../src/observe/capture.js";
import { captureLimit, Intake } from "../src/observe/intake.js";
import { observeTree } from "../src/observe/tree.js";
import { maskOf, type ScrubRule } from "../src/scrub/rules.js";
import { type Serialized, serialize, serializeThrown, Unserializable } from "../src/values/serialize.js";
import { repairable } from "../src/verdict/failure.js";
import type { Attempt, Run } from "../src/verdict/runs.js";
import type { ProbeOptions } from "./options.js";
import type { Witness } from "./witness.js";

export type Result = { returned: unknown } | { thrown: unknown };

/** The folders that a probe has asked for. */
export interface Folders {
  tmp?: string;
  out?: string;
}

const RULES_TIMEOUT = 30;

/** Observes a result, a folder or both, through the probe's rules. */
export function observe(
  witness: Witness,
  { result, tree: folder }: { result?: Result; tree?: string | undefined },
  { scrub = [], sortKeys, timeout = RULES_TIMEOUT }: ProbeOptions,
  { tmp = "", out = "" }: Folders = {},
): Run {
  const { root, settings } = witness.file;
  const own = { root, tmp: [tmp, out] };
  const rules = { scrub, sort: false, timeout };
  const intake = new Intake(rules, own, settings.keep, (capture) => witness.take(capture));

  const serialized = result && serializeResult(result, scrub, sortKeys);
  if (serialized?.failure) return { failure: serialized.failure };
  const { format = "", bytes } = serialized?.seen ?? {};
  // A string is text like a command's output, so a json rule reads it. In any other value, those rules were its mask.
  const kind = format === "string" ? "stdout" : format.includes("/") ? "value" : "file";
  const value = bytes && { ...intake.take(Capture.of(bytes, captureLimit(rules, settings.keep)), kind), form: format };
  const tree = folder === undefined ? undefined : observeTree(folder, intake);
  const failure = tree?.failure ?? intake.finish();
  return failure ? { failure } : { seen: { value, files: new Map(), tree: tree?.seen }, own };
}

function serializeResult(
  result: Result,
  scrub: readonly ScrubRule[],
  sortKeys: boolean | undefined,
): Attempt<Serialized> {
  try {
    const options = { sortKeys, mask: maskOf(scrub) };
    return { seen: "thrown" in result ? serializeThrown(result.thrown, options) : serialize(result.returned, options) };
  } catch (error) {
    if (!(error instanceof Unserializable)) throw error;
    return { failure: repairable("its value cannot be serialized", error.message) };
  }
}
